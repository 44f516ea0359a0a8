// The plugin as DSH's page loads it: which component fills which slot. Unloading undoes all of it.
import { createElement as h, memo } from 'react';
import { BUNDLE_KEY, COMMAND, ENTRY_ID, PACKAGE } from '../lib/page.js';
import baseStyles from './base.css';
import { reloadWhenBlank } from './blank-page.js';
import cardStyles from './card/card.css';
import { Card } from './card/card.js';
import fieldStyles from './card/field.css';
import { modelService } from './card/models.js';
import reportStyles from './card/report.css';
import composerStyles from './composer/composer.css';
import { ContinueButton } from './composer/continue-button.js';
import { StatusBar } from './composer/status-bar.js';
import { notifyWhileEnabled } from './notifications.js';
import { connection } from './route.js';
import { followSettings } from './settings.js';
import { BrokenHoverLine, BrokenMark, BrokenUnreadMark, followBrokenLogs } from './sidebar/marks.js';
import sidebarStyles from './sidebar/sidebar.css';
import { useStore } from './store.js';
import { CommandRow } from './transcript/command-row.js';
import { RailMarks } from './transcript/rail.js';
import { ResumedNote } from './transcript/resumed-note.js';
import { HiddenRows } from './transcript/rows.js';
import transcriptStyles from './transcript/transcript.css';
import { followLanguage, language } from './words.js';

const STYLES = [baseStyles, composerStyles, transcriptStyles, sidebarStyles, cardStyles, fieldStyles, reportStyles];

export const inject = ['slots', 'locale'];

/** @param {PageContext} ctx */
export function apply(ctx) {
  ctx.effect(() => addStyles(STYLES.join('')));
  ctx.effect(() => followLanguage(ctx.locale));
  ctx.effect(followBrokenLogs);
  ctx.effect(reloadWhenBlank);
  ctx.on('connection/reset', () => connection.set(connection.getSnapshot() + 1));

  fill(ctx, { name: 'conversation.input.right', id: PACKAGE }, ContinueButton);
  // Between DSH's goal bar and its queue, which has to touch the composer.
  fill(ctx, { name: 'conversation.input.dock', id: PACKAGE, order: 15 }, StatusBar, isSameSession);
  fill(ctx, { name: 'conversation.input.overlay', id: `${PACKAGE}-rows` }, HiddenRows);
  fill(ctx, { name: 'conversation.input.overlay', id: `${PACKAGE}-rail` }, RailMarks);
  fill(ctx, { name: 'conversation.chat.commandview', key: COMMAND }, CommandRow);
  fill(ctx, { name: 'conversation.chat.turnTail', id: PACKAGE }, ResumedNote);
  fill(ctx, { name: 'sidebar.session.row.leading', id: PACKAGE }, BrokenMark);
  fill(ctx, { name: 'sidebar.workspaces.session.row.action', id: PACKAGE }, BrokenUnreadMark);
  fill(ctx, { name: 'sidebar.session.row.hover', id: PACKAGE }, BrokenHoverLine);

  ctx.inject(['configForms'], (scope) => {
    const form = scope.configForms.get(ENTRY_ID);
    const openSession = (/** @type {string} */ sessionId) => scope.get('uiWorkspace')?.openSession(sessionId);
    scope.effect(() => followSettings(form));
    // Shown whether or not DSH serves the entry, so that the card can explain its absence.
    const slot = { name: 'plugins.bundle.config', key: BUNDLE_KEY };
    fill(scope, slot, (props) => h(Card, { ...props, form, openSession }));
  });
  ctx.inject(['remote', 'remote.session'], (scope) => modelService.set(scope.remote.session));
  ctx.inject(['sessions'], (scope) => scope.effect(() => notifyWhileEnabled(scope)));
}

/**
 * @param {PageContext} ctx
 * @param {Slot} slot
 * @param {import('react').FunctionComponent<any>} Component
 * @param {(before: any, after: any) => boolean} [hasSameProps]
 */
function fill(ctx, slot, Component, hasSameProps) {
  /** @param {object} props */
  function InCurrentLanguage(props) {
    useStore(language);
    return h(Component, { ...props });
  }
  ctx.slots.inject(slot.name, () => ctx.slots.register(slot, memo(InCurrentLanguage, hasSameProps)));
}

/**
 * DSH hands the dock a new snapshot of the session at every streamed token, and the bar has no use for it.
 * @param {SessionSlotProps} before
 * @param {SessionSlotProps} after
 */
function isSameSession(before, after) {
  return before.sessionId === after.sessionId && before.useProjection === after.useProjection;
}

/** We remove it ourselves, since later releases of DSH leave a plugin's styles in place. @param {string} css */
function addStyles(css) {
  const style = document.createElement('style');
  style.dataset.plugin = PACKAGE;
  style.textContent = css;
  document.head.append(style);
  return () => style.remove();
}
