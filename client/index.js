// The plugin as DSH's page loads it: which component takes which seat. DSH undoes all of it on unloading.
import { createElement as h, memo } from 'react';
import { BUNDLE_KEY, COMMAND, ENTRY_ID, PACKAGE } from '../lib/page.js';
import baseStyles from './base.css';
import cardStyles from './card/card.css';
import { Card } from './card/card.js';
import fieldStyles from './card/field.css';
import { modelService } from './card/models.js';
import composerStyles from './composer/composer.css';
import { ContinueButton } from './composer/continue-button.js';
import { StatusBar } from './composer/status-bar.js';
import { notifyWhileEnabled } from './notifications.js';
import { connection } from './route.js';
import { followSettings } from './settings.js';
import { BrokenMark, followLeftBroken } from './sidebar.js';
import { useStore } from './store.js';
import { CommandRow } from './transcript/command-row.js';
import { RailMarks } from './transcript/rail.js';
import { HiddenRows } from './transcript/rows.js';
import transcriptStyles from './transcript/transcript.css';
import { followLanguage, language } from './words.js';

export const inject = ['slots', 'locale'];

/** @param {PageContext} ctx */
export function apply(ctx) {
  ctx.effect(() => addStyles(baseStyles + composerStyles + transcriptStyles + cardStyles + fieldStyles));
  ctx.effect(() => followLanguage(ctx.locale));
  ctx.effect(followLeftBroken);
  ctx.on('connection/reset', () => connection.set(connection.getSnapshot() + 1));

  seat(ctx, { name: 'conversation.input.right', id: PACKAGE }, ContinueButton);
  // Between DSH's goal bar and its queue, which has to touch the composer.
  seat(ctx, { name: 'conversation.input.dock', id: PACKAGE, order: 15 }, StatusBar, isSameSession);
  seat(ctx, { name: 'conversation.input.overlay', id: `${PACKAGE}-rows` }, HiddenRows);
  seat(ctx, { name: 'conversation.input.overlay', id: `${PACKAGE}-rail` }, RailMarks);
  seat(ctx, { name: 'conversation.chat.commandview', key: COMMAND }, CommandRow);
  seat(ctx, { name: 'sidebar.session.row.leading', id: PACKAGE }, BrokenMark);

  ctx.inject(['configForms'], (scope) => {
    const form = scope.configForms.get(ENTRY_ID);
    scope.effect(() => followSettings(form));
    // Seated whether or not DSH serves the entry, so that the card can explain its absence.
    seat(scope, { name: 'plugins.bundle.config', key: BUNDLE_KEY }, (props) => h(Card, { ...props, form }));
  });
  ctx.inject(['remote', 'remote.session'], (scope) => modelService.set(scope.remote.session));
  ctx.inject(['sessions'], (scope) => scope.effect(() => notifyWhileEnabled(scope)));
}

/**
 * @param {PageContext} ctx
 * @param {Seat} where
 * @param {import('react').FunctionComponent<any>} Component
 * @param {(before: any, after: any) => boolean} [hasSameProps]
 */
function seat(ctx, where, Component, hasSameProps) {
  /** @param {object} props */
  function InCurrentLanguage(props) {
    useStore(language);
    return h(Component, { ...props });
  }
  ctx.slots.inject(where.name, () => ctx.slots.register(where, memo(InCurrentLanguage, hasSameProps)));
}

/**
 * DSH hands the dock a new snapshot of the session at every streamed token, and the bar has no use for it.
 * @param {SessionSeatProps} before
 * @param {SessionSeatProps} after
 */
function isSameSession(before, after) {
  return before.sessionId === after.sessionId && before.useProjection === after.useProjection;
}

/** @param {string} css */
function addStyles(css) {
  const style = document.createElement('style');
  style.dataset.plugin = PACKAGE;
  style.textContent = css;
  document.head.append(style);
  return () => style.remove();
}
