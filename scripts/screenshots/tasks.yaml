# A made-up firm, for the manual's pictures. Its jobs only print.
holidaySets:
  - preset: US
  - name: Exchange
    preset: US-NYSE

tasks:
  - name: load-fx-rates
    group: Treasury
    description: Loads the day's closing rates. If the bank's file is late, see https://wiki.example.com/fx-rates
    schedule: { daily: { at: "02:30" } }
    job:
      command: |
        printf 'Connecting to sftp.bank.example.com\n\033[32mLogged in\033[0m as treasury\nListing /outgoing/rates\n'
        printf '  rates-eur.csv   18 kB\n  rates-gbp.csv   17 kB\n  rates-jpy.csv   16 kB\n'
        printf 'Loaded 162 rates from rates-eur.csv\nLoaded 158 rates from rates-gbp.csv\nLoaded 151 rates from rates-jpy.csv\n'
        printf '\033[33mWarning:\033[0m rates-usd.csv is not listed, looking again\n::belfry metric files=3\n::belfry metric rates=471\n'
        sleep 2
        printf '\033[31mError:\033[0m rates-usd.csv has not arrived\n' >&2
        exit 3
  - name: cash-position
    group: Treasury
    description: Sums the balances of every account.
    schedule: { cron: "15 7-18 * * *" }
    job: { wait: 2s }
  - name: post-invoices
    group: Finance
    description: Posts approved invoices to the ledger.
    schedule: { daily: { at: ["03:00", "15:00"] } }
    job: { command: "sleep 3; echo '::belfry progress 40/2000 Posting invoices'; sleep 900" }
  - name: month-end-close
    group: Finance
    description: Posts the ledger. Runbook at https://wiki.example.com/close
    schedule: { monthly: { businessDay: -1, at: "18:00" }, timezone: America/New_York, holidays: Exchange }
    job: { command: ./close.sh "$BELFRY_BUSINESS_DATE" }
    expect: 40m
  - name: payroll
    group: Finance
    description: Sends the pay file to the bank.
    schedule: { monthly: { day: [1, 15], at: "09:00" }, holidays: Exchange, onHoliday: previous }
    job: { wait: 5s }
  - name: bank-statements
    group: Finance
    description: Fetches and matches statements.
    schedule: { cron: "20 6-20/2 * * *" }
    job: { wait: 3s }
  - name: sync-stock
    group: Warehouse
    description: Copies stock levels to the web shop.
    schedule: { cron: "*/15 * * * *" }
    job: { wait: 1s }
  - name: import-orders
    group: Warehouse
    description: Reads new orders from the web shop.
    schedule: { cron: "5-55/10 7-19 * * *" }
    job: { wait: 1s }
  - name: carrier-labels
    group: Warehouse
    description: Books the next collection.
    schedule: { cron: "40 9-17 * * *" }
    job: { wait: 1s }
  - name: backup-ledger
    group: IT
    description: Keeps thirty nights.
    schedule: { daily: { at: "01:00" } }
    job: { command: "sleep 3; echo '::belfry progress 12/100 Copying tables'; sleep 900" }
  - name: rotate-logs
    group: IT
    description: Compresses old logs.
    schedule: { cron: "50 */4 * * *" }
    job: { wait: 1s }
  - name: rebuild-search-index
    group: IT
    description: Rebuilds the catalogue index.
    schedule: { weekly: { days: [sun], at: "04:00" } }
    job: { wait: 1s }
