/** The manual's example. New York is closed on 21 January 2030, and London alone on the 15th. */
export const END_OF_DAY = `
holidaySets:
  - { name: NY, days: ["2030-01-21"] }
  - { name: LDN, days: ["2030-01-15"] }

flows:
  - name: eod
    group: EOD
    schedule: { daily: { at: "17:00" }, timezone: America/New_York, holidays: NY, onHoliday: skip }
    deadline: "06:00"
    steps:
      - name: prices
        job: { waitForFile: /srv/in/prices.csv }
      - name: load
        after: prices
        forEach: { targets: [equities, bonds] }
        lock: ledger-db
        job: { command: ./load.sh "$BELFRY_TARGET" }
      - name: fx
        notBefore: "18:30"
        onlyOn: { holidays: LDN }
        job: { command: ./fx.sh }
      - name: check
        after: [load, fx]
        job: { command: ./check.sh, okExitCodes: [0, 4] }
      - name: repair
        after: { task: check, exitCode: 4 }
        job: { command: ./repair.sh }
      - name: sign-off
        after: [{ task: check, exitCode: 0 }, repair]
        onAny: true
        job: { command: ./sign-off.sh }
      - name: pay
        after: [sign-off, { task: pay, date: previous }]
        oncePerDate: true
        job: { command: ./pay.sh }
      - name: tidy
        after: { task: pay, on: ended }
        job: { command: ./tidy.sh }
`;
