import { expect, test } from 'vitest';
import { autostartEntry } from '../../src-main/desktop/autostart-entry.ts';

test('odd characters in a path stay part of that path', () => {
  expect(autostartEntry(['/opt/My Apps/belfry', '--home', '/srv/100%/$HOME"\nHidden=true'])).toContain(
    String.raw`Exec="/opt/My Apps/belfry" "--home" "/srv/100%%/\\$HOME\\"\nHidden=true"`,
  );
});
