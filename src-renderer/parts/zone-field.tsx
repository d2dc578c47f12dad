import type { ReactNode } from 'react';
import { zoneNames } from '../../src-main/model/time/zone-names.ts';
import { ComboField } from './choices.tsx';
import type { FieldProps } from './fields.tsx';

const ZONES = zoneNames();

export function ZoneField(props: FieldProps<string>): ReactNode {
  return <ComboField {...props} options={ZONES} />;
}
