import type { Views } from '../catalog/types.ts';
import type { Database } from '../database.ts';
import { read } from '../read.ts';

type HolidaySetRow = Pick<Views['holidaySetList'], 'name' | 'definition' | 'version'>;

export function readHolidaySets(db: Database): Promise<HolidaySetRow[]> {
  return read(db)
    .selectFrom('holidaySetList')
    .select(['name', 'definition', 'version'])
    .orderBy('name')
    .execute();
}

export function findHolidaySet(db: Database, name: string): Promise<Omit<HolidaySetRow, 'name'> | undefined> {
  return read(db)
    .selectFrom('holidaySetList')
    .select(['definition', 'version'])
    .where('name', '=', name)
    .executeTakeFirst();
}

export async function readHolidaySetNames(db: Database): Promise<string[]> {
  const rows = await read(db).selectFrom('holidaySetList').select('name').execute();
  return rows.map(({ name }) => name);
}
