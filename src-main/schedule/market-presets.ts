import type { HolidayRule, PresetSnapshot } from '../model/holidays/holiday-set.ts';

const GOOD_FRIDAY: HolidayRule = { name: 'Good Friday', easter: -2 };
const EASTER_MONDAY: HolidayRule = { name: 'Easter Monday', easter: 1 };

function closures(name: string, ...dates: string[]): { date: string; name: string }[] {
  return dates.map((date) => ({ date, name }));
}

function americanRules(observed: HolidayRule['observed'], newYearObserved = observed): HolidayRule[] {
  return [
    { name: "New Year's Day", month: 1, day: 1, observed: newYearObserved },
    { name: 'Martin Luther King Jr. Day', month: 1, weekday: 'mon', nth: 3 },
    { name: "Washington's Birthday", month: 2, weekday: 'mon', nth: 3 },
    { name: 'Memorial Day', month: 5, weekday: 'mon', nth: 'last' },
    { name: 'Independence Day', month: 7, day: 4, observed },
    { name: 'Labor Day', month: 9, weekday: 'mon', nth: 1 },
    { name: 'Thanksgiving Day', month: 11, weekday: 'thu', nth: 4 },
    { name: 'Christmas Day', month: 12, day: 25, observed },
  ];
}

function federalRules(observed: HolidayRule['observed']): HolidayRule[] {
  return [
    ...americanRules(observed),
    { name: 'Juneteenth', month: 6, day: 19, observed, fromYear: 2021 },
    { name: 'Columbus Day', month: 10, weekday: 'mon', nth: 2 },
    { name: 'Veterans Day', month: 11, day: 11, observed },
  ];
}

/** Calendars kept as rules, so that they never run out. They are right from the year 2000 on. */
export const MARKET_PRESETS: Record<string, { title: string; holidays: PresetSnapshot }> = {
  'US-NYSE': {
    title: 'New York Stock Exchange',
    holidays: {
      rules: [
        // The exchange stays open on a year's last trading day.
        ...americanRules('nearest-weekday', 'sunday-to-monday'),
        GOOD_FRIDAY,
        { name: 'Juneteenth', month: 6, day: 19, observed: 'nearest-weekday', fromYear: 2022 },
      ],
      days: [
        ...closures('September 11 attacks', '2001-09-11', '2001-09-12', '2001-09-13', '2001-09-14'),
        ...closures('National Day of Mourning', '2004-06-11', '2007-01-02', '2018-12-05', '2025-01-09'),
        ...closures('Hurricane Sandy', '2012-10-29', '2012-10-30'),
      ],
    },
  },
  'US-FED': {
    title: 'US Federal Reserve Banks and Fedwire (open on the Friday before a Saturday holiday)',
    holidays: { rules: federalRules('sunday-to-monday') },
  },
  'US-GOV': {
    title: 'US federal holidays (closed on the Friday before a Saturday holiday)',
    holidays: { rules: federalRules('nearest-weekday') },
  },
  'GB-ENG': {
    title: 'Bank holidays of England and Wales',
    holidays: {
      rules: [
        { name: "New Year's Day", month: 1, day: 1, observed: 'next-free-weekday' },
        GOOD_FRIDAY,
        EASTER_MONDAY,
        { name: 'Early May bank holiday', month: 5, weekday: 'mon', nth: 1 },
        { name: 'Spring bank holiday', month: 5, weekday: 'mon', nth: 'last' },
        { name: 'Summer bank holiday', month: 8, weekday: 'mon', nth: 'last' },
        { name: 'Christmas Day', month: 12, day: 25, observed: 'next-free-weekday' },
        { name: 'Boxing Day', month: 12, day: 26, observed: 'next-free-weekday' },
      ],
      days: [
        ...closures('Spring bank holiday', '2002-06-04', '2012-06-04', '2022-06-02'),
        ...closures('Jubilee bank holiday', '2002-06-03', '2012-06-05', '2022-06-03'),
        ...closures('Royal wedding', '2011-04-29'),
        ...closures('Early May bank holiday', '2020-05-08'),
        ...closures('State funeral of Elizabeth II', '2022-09-19'),
        ...closures('Coronation of Charles III', '2023-05-08'),
      ],
      except: ['2002-05-27', '2012-05-28', '2020-05-04', '2022-05-30'],
    },
  },
  TARGET: {
    title: 'TARGET, the euro payment system',
    holidays: {
      rules: [
        { name: "New Year's Day", month: 1, day: 1 },
        GOOD_FRIDAY,
        EASTER_MONDAY,
        { name: 'Labour Day', month: 5, day: 1 },
        { name: 'Christmas Day', month: 12, day: 25 },
        { name: 'Christmas Holiday', month: 12, day: 26 },
      ],
      days: closures('Euro changeover', '2001-12-31'),
    },
  },
};
