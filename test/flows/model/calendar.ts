// The model's time: day 0 is Monday 7 January 2030, and an instant is a count of hours since then, in UTC.
const START = Date.parse('2030-01-07T00:00:00Z');

export const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
export const weekdayOf = (day) => WEEKDAYS[day % 7];
export const dayOf = (hour) => Math.floor(hour / 24);
export const instantOf = (hour) => new Date(START + hour * 3_600_000).toISOString();
export const dateOf = (day) => instantOf(day * 24).slice(0, 10);
export const dayOfDate = (date) => (Date.parse(date) - START) / 86_400_000;
export const timeOf = (hour) => instantOf(hour).slice(11, 16);

/** A schedule's planned instants for one business date. */
export function timesOn({ hours, weekdays = WEEKDAYS, holidays = [] }, day) {
  const isPlanned = day >= 0 && weekdays.includes(weekdayOf(day)) && !holidays.includes(day);
  return isPlanned ? hours.map((hour) => day * 24 + hour) : [];
}
