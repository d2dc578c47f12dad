import { type CronField, type CronFields, readCronLine } from '../model/schedules/cron-line.ts';
import type { Schedule } from '../model/schedules/schedule.ts';
import { monthName, WEEKDAY_NAMES } from '../model/time/day.ts';
import { formatTimeOfDay } from '../model/time/time-of-day.ts';
import { cronDayLogic, cronTimes } from './day-pattern.ts';
import { everyCount, joinWords, ordinal, spans } from './plain-words.ts';

const MOST_TIMES_LISTED = 6;

/** The step of a field that starts at 0 and stays even as it wraps round. */
function evenStep({ values }: CronField, size: number): number | undefined {
  const step = size / values.length;
  return values.length > 1 && values.every((value, index) => value === index * step) ? step : undefined;
}

function numbered({ values }: CronField, unit: string): string {
  return `${unit}${values.length > 1 ? 's' : ''} ${joinWords(spans(values, String))}`;
}

function withinHour({ second, minute }: CronFields): string {
  const [secondStep, minuteStep] = [evenStep(second, 60), evenStep(minute, 60)];
  const minutes = minuteStep ? `every ${everyCount(minuteStep, 'minute')}` : numbered(minute, 'minute');
  if (second.values.join() === '0') return minuteStep ? minutes : `at ${minutes} of every hour`;
  if (secondStep && minuteStep === 1) return `every ${everyCount(secondStep, 'second')}`;
  const seconds = secondStep
    ? `every ${everyCount(secondStep, 'second')}`
    : `at ${numbered(second, 'second')}`;
  if (minuteStep === 1) return `${seconds} of every minute`;
  return `${seconds} of ${minuteStep ? `every ${ordinal(minuteStep)} minute` : `${minutes} of every hour`}`;
}

function oftenInDay(fields: CronFields): string {
  const { hour } = fields;
  const times = cronTimes(fields);
  const [first = 0] = times;
  const hourStep = evenStep(hour, 24);
  if (hourStep && times.length === hour.values.length && first % 60_000 === 0) {
    return `every ${everyCount(hourStep, 'hour')}${first === 0 ? '' : ` at minute ${first / 60_000}`}`;
  }
  if (hourStep === 1) return withinHour(fields);
  const isUnbroken = hour.values.every((value, index) => value - index === hour.values[0]);
  const hours = isUnbroken
    ? `from ${formatTimeOfDay(first)} to ${formatTimeOfDay(times.at(-1) ?? 0)}`
    : `in ${numbered(hour, 'hour')}`;
  return `${withinHour(fields)} ${hours}`;
}

/** `on Monday to Friday in June`, or nothing for every day. */
function dayWords(fields: CronFields, dayRule: Schedule['dayRule']): string {
  const { dayOfMonth, month, dayOfWeek } = fields;
  const logic = cronDayLogic(fields, dayRule);
  const [anyDate, anyWeekday] = [dayOfMonth.values.length === 31, dayOfWeek.values.length === 7];
  const months = month.values.length === 12 ? '' : joinWords(spans(month.values, monthName));
  const inMonths = months && ` in ${months}`;
  const dateList = joinWords([
    ...spans(dayOfMonth.values, ordinal),
    ...(dayOfMonth.lastDay ? ['last day'] : []),
  ]);
  const dates = anyDate ? `on every day${inMonths}` : `on the ${dateList} of ${months || 'every month'}`;
  const weekdayList = [
    ...spans(dayOfWeek.values, (index) => WEEKDAY_NAMES[index] ?? ''),
    ...dayOfWeek.nthWeekdays.map(
      ({ weekday, nth }) => `the ${ordinal(nth)} ${WEEKDAY_NAMES[weekday]} of the month`,
    ),
  ];
  const weekdays = `on ${joinWords(weekdayList)}`;
  if (logic === 'date-or-weekday') return anyWeekday ? '' : `${dates}, and also ${weekdays}`;
  if (logic === 'either-day') {
    return anyDate || anyWeekday ? inMonths.trim() : `${dates}, and also ${weekdays}${inMonths}`;
  }
  if (anyDate) return anyWeekday ? inMonths.trim() : `${weekdays}${inMonths}`;
  return anyWeekday ? dates : `${dates} if that falls on ${joinWords(weekdayList, 'or')}`;
}

/** A cron line in words, starting in lower case. */
export function describeCron(line: string, dayRule: Schedule['dayRule']): string {
  const fields = readCronLine(line);
  const times = cronTimes(fields);
  const days = dayWords(fields, dayRule);
  if (times.length > MOST_TIMES_LISTED) return `${oftenInDay(fields)} ${days}`.trim();
  const at = `at ${joinWords(times.map(formatTimeOfDay))}`;
  return days.startsWith('on') ? `${at} ${days}` : `every day ${at} ${days}`.trim();
}
