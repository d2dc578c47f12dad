# A made-up end of day, for the manual's picture of a flow run.
flows:
  - name: eod
    group: Treasury
    schedule: { daily: { at: "17:00" } }
    steps:
      - { name: prices, job: { wait: 1s } }
      - { name: trades, job: { wait: 1s } }
      - { name: fx, after: prices, job: { wait: 1s } }
      - name: load
        after: [prices, trades]
        forEach: { targets: [equities, bonds, futures] }
        job:
          command: |
            sleep 2
            if [ "$BELFRY_TARGET" = bonds ]; then echo 'No price for XS0412' >&2; exit 3; fi
      - { name: positions, after: trades, job: { wait: 1s } }
      - { name: check, after: [load, fx, positions], job: { wait: 1s } }
      - { name: statements, after: check, job: { wait: 1s } }
      - { name: pay, after: check, oncePerDate: true, job: { wait: 1s } }
      - { name: archive, after: [pay, statements], job: { wait: 1s } }
