// The control for an ordered list of models, picked from those that DSH has.
import { createElement as h, useEffect, useState } from 'react';
import { CARD } from '../../lib/page.js';
import { icon } from '../icons.js';
import { connection } from '../route.js';
import { createStore, useStore } from '../store.js';
import { say } from '../words.js';
import { select } from './select.js';

/** DSH's service that lists the models, while there is one. */
export const modelService = createStore(/** @type {SessionRemote | undefined} */ (undefined));

/** @param {ControlProps} props */
export function Models({ value, draft, save, attributes }) {
  const chosen = [...new Set(/** @type {string[]} */ (draft?.value ?? value))];
  const catalog = useCatalog();
  const offered = [...(catalog ?? [])].filter(([route]) => !chosen.includes(route));

  /**
   * @param {'up' | 'close'} name
   * @param {string} label
   * @param {string[]} next
   */
  function button(name, label, next) {
    function onClick() {
      // The button may be about to go, and would take the keyboard's place with it.
      document.getElementById(attributes.id)?.focus();
      save(next);
    }
    const { disabled } = attributes;
    return h('button', { type: 'button', 'aria-label': label, title: label, disabled, onClick }, icon(name));
  }

  /** @type {(model: string, index: number) => import('react').ReactNode} */
  function row(model, index) {
    const others = chosen.toSpliced(index, 1);
    return h(
      'li',
      { key: model },
      h('span', { title: model }, catalog?.get(model) ?? model),
      catalog && !catalog.has(model) && h('span', { className: 'rt-problem' }, say(CARD.unknownModel)),
      index > 0 && button('up', say(CARD.moveUp, { model }), others.toSpliced(index - 1, 0, model)),
      button('close', say(CARD.remove, { model }), others),
    );
  }

  const prompt = say(catalog && offered.length === 0 ? CARD.noMoreModels : CARD.addModel);
  const menu = select({ ...attributes, value: '' }, [['', prompt], ...offered], (model) => save([...chosen, model]));
  return [
    h('span', { key: 'menu', className: 'rt-input rt-menu' }, menu),
    chosen.length > 0 && h('ol', { key: 'list', className: 'rt-models' }, chosen.map(row)),
  ];
}

/** Each model's name by `provider/model`, once DSH has said. */
function useCatalog() {
  const service = useStore(modelService);
  const connectionCount = useStore(connection);
  const [catalog, setCatalog] = useState(/** @type {Map<string, string> | undefined} */ (undefined));
  useEffect(() => {
    void service?.modelCatalog().then(
      ({ value }) => value && setCatalog(new Map(value.groups.flatMap(namesIn))),
      () => 'asked again at the next connection',
    );
  }, [service, connectionCount]);
  return catalog;
}

/** @param {ModelGroup} provider @returns {[string, string][]} */
function namesIn({ id, name, models }) {
  return models.map((model) => [`${id}/${model.id}`, `${model.name} · ${name}`]);
}
