# The tasks of a made-up wholesaler. When the examples are loaded, $FOLDER becomes their scratch folder,
# and $WEB_PORT and $MAIL_PORT the ports of the servers that stand in for the firm's own.

settings:
  mail: { host: 127.0.0.1, port: $MAIL_PORT, security: none, from: belfry@example.com }
  alertTo: [operations@example.com]

holidaySets:
  - rules:
      - { name: New Year's Day, month: 1, day: 1, observed: next-free-weekday }
      - { name: Good Friday, easter: -2 }
      - { name: Easter Monday, easter: 1 }
      - { name: Spring holiday, month: 5, weekday: mon, nth: last }
      - { name: Summer holiday, month: 8, weekday: mon, nth: last }
      - { name: Christmas Day, month: 12, day: 25, observed: next-free-weekday }
      - { name: Boxing Day, month: 12, day: 26, observed: next-free-weekday }

x-finance: &finance { path: jobs/finance.mjs, cwd: "$FOLDER" }
x-night: &night { path: jobs/night.mjs, cwd: "$FOLDER" }
x-shop: &shop { path: jobs/shop.mjs, cwd: "$FOLDER" }

tasks:
  - name: Payroll
    group: Finance
    description: Pays everyone on the 25th, or on the business day before.
    schedule: { monthly: { day: 25, at: "09:00" }, onHoliday: previous }
    job:
      module: { <<: *finance, export: payroll }
    lock: ledger-writes
    expect: 5m
    deadline: "12:00"
    limits: { payslips: { min: 200, max: 300 } }
    alarmTo: [payroll@example.com]

  - name: Month-end close
    group: Finance
    description: Accrues, revalues and closes the period. It takes turns with Payroll.
    schedule: { monthly: { businessDay: -1, at: "18:00" } }
    job:
      composite:
        - module: { <<: *finance, export: accrue }
        - module: { <<: *finance, export: closePeriod }
    lock: ledger-writes
    expect: 10m
    killAfter: 1h

  - name: Exchange rates
    group: Finance
    description: Keeps the price list's currencies current.
    schedule: { every: 30s }
    job:
      module: { <<: *finance, export: rates }

  - name: Quarterly tax return
    group: Finance
    description: Due on the first day of each quarter, or on the business day after.
    schedule: { monthly: { day: 1, months: [1, 4, 7, 10], at: "10:00" }, onHoliday: next }
    job:
      module: { <<: *finance, export: taxReturn }

  - name: Payment reminders
    group: Finance
    description: Writes to customers whose invoices are overdue.
    schedule: { weekly: { days: [tue, thu], at: "08:30" }, onHoliday: skip }
    job:
      email:
        to: customers@example.com
        subject: Invoices open on ${BELFRY_BUSINESS_DATE}
        text: Our records show an invoice that is past its date.

  - name: Tills send sales
    group: Night
    description: Stands in for the shops' tills, which send the day's sales.
    schedule: { daily: { at: "01:05" } }
    job:
      module: { <<: *night, export: sendSales }

  - name: Wait for sales
    group: Night
    description: The night begins when the sales file has arrived whole.
    schedule: { daily: { at: "01:00" } }
    job:
      waitForFile: { path: "$FOLDER/inbox/sales-${BELFRY_BUSINESS_DATE}.csv", stableFor: 2s, timeout: 2h }

  - name: Load sales
    group: Night
    description: Checks the file and loads it. An empty file is an error.
    after: Wait for sales
    job:
      module: { <<: *night, export: load }
    limits: { rows: { min: 1 } }

  - name: Post to ledger
    group: Night
    description: Totals the day's takings.
    after: Load sales
    job:
      module: { <<: *night, export: post }

  - name: Update stock
    group: Night
    description: One run for each warehouse.
    after: Load sales
    forEach: { targets: [north, south, west], spacing: 1s }
    job:
      module: { <<: *night, export: updateStock }

  - name: Rank products
    group: Night
    description: Finds the day's best sellers.
    after: Load sales
    job:
      module: { <<: *night, export: rank }

  - name: Build daily report
    group: Night
    description: Joins the three branches.
    after: [Post to ledger, Update stock, Rank products]
    job:
      module: { <<: *night, export: report }

  - name: Upload report
    group: Night
    description: Head office's first address is always down here, so the second takes it.
    after: Build daily report
    job:
      retry:
        - http:
            url: http://127.0.0.1:$WEB_PORT/primary/reports
            method: PUT
            bodyModule: &report { <<: *night, export: readReport }
        - http:
            url: http://127.0.0.1:$WEB_PORT/fallback/reports
            method: PUT
            bodyModule: *report

  - name: Mail report
    group: Night
    description: Mail lands in the folder "mailbox", beside the examples' other files.
    after: Upload report
    job:
      email:
        to: managers@example.com
        subject: Daily report for ${BELFRY_BUSINESS_DATE}
        text: The night ended well. The report is attached.
        attachments: "$FOLDER/work/report-${BELFRY_BUSINESS_DATE}.txt"

  - name: Shop keep-alive
    group: Web shop
    description: A blip is forgiven; three failures in a row raise an alarm. Run "Outage drill" to see one.
    schedule: { every: 10s }
    job:
      http: { url: "http://127.0.0.1:$WEB_PORT/shop/health", timeout: 2s }
    attempts: { max: 3, delay: 2s }

  - name: Outage drill
    group: Web shop
    description: Takes the shop down for 40 seconds. "Shop keep-alive" alarms, and then recovers.
    job:
      http: { url: "http://127.0.0.1:$WEB_PORT/shop/outage?seconds=40", method: POST }

  - name: Collect orders
    group: Web shop
    description: Hands new orders to the warehouse. A run that finds none is counted as idle.
    schedule: { every: 15s }
    job:
      module: { <<: *shop, export: collectOrders }

  - name: Import supplier prices
    group: Web shop
    description: The supplier has changed its file, so this fails. Read the error, edit the task, and rerun it.
    schedule: { weekly: { days: [mon, tue, wed, thu, fri], at: "06:30" }, onHoliday: skip }
    job:
      module: { <<: *shop, export: importPrices, arguments: { separator: "," } }
