export const END_OF_DAY = `holidaySets:
  - name: LDN
flows:
  - name: eod
    group: EOD
    schedule: { daily: { at: "17:00" }, timezone: America/New_York, onHoliday: skip }
    runOn: ledger
    alarmTo: ops@example.com
    deadline: "06:00"
    steps:
      - name: prices
        job: { command: ./prices.sh }
      - name: load
        after: prices
        job: { command: ./load.sh }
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
        runOn: bank
        job: { command: ./pay.sh }
      - name: tidy
        after: { task: pay, on: ended }
        job: { command: ./tidy.sh }
`;
