version: "2"

linters:
  enable:
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - gocyclo
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    gocritic:
      disabled-checks: [ifElseChain]
    gocyclo:
      min-complexity: 25
    forbidigo:
      forbid:
        - {pattern: '^(fmt\.Print.*|print|println|os\.Exit|log\..*)$', msg: only commands print and exit}
    # Data flows one way: usage, markov, walk and reliability, executor, export, cmd.
    depguard:
      rules:
        model:
          files: ["${base-path}/usage/**", "!$test", "!${base-path}/usage/format/**", "!${base-path}/usage/markov/**"]
          deny:
            - {pkg: github.com/sojourn/sojourn/usage/format, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/usage/markov, desc: against the flow}
        usage:
          files: ["${base-path}/usage/**", "!$test"]
          deny:
            - {pkg: github.com/sojourn/sojourn/profiles, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/walk, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/reliability, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/executor, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/export, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/sojourntest, desc: against the flow}
        profiles:
          files: ["${base-path}/profiles/**", "!$test"]
          deny:
            - {pkg: github.com/sojourn/sojourn/walk, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/reliability, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/executor, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/export, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/sojourntest, desc: against the flow}
        walk:
          files: ["${base-path}/walk/**", "!$test"]
          deny:
            - {pkg: github.com/sojourn/sojourn/profiles, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/reliability, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/executor, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/export, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/sojourntest, desc: against the flow}
        reliability:
          files: ["${base-path}/reliability/**", "!$test", "!${base-path}/reliability/reweigh/**"] # It draws inputs again.
          list-mode: lax
          allow: [github.com/sojourn/sojourn/walk/values]
          deny:
            - {pkg: github.com/sojourn/sojourn/profiles, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/walk, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/executor, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/export, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/sojourntest, desc: against the flow}
        executor:
          files: ["${base-path}/executor/**", "!$test"]
          deny:
            - {pkg: github.com/sojourn/sojourn/profiles, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/export, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/sojourntest, desc: against the flow}
        export:
          files: ["${base-path}/export/**", "!$test"]
          deny:
            - {pkg: github.com/sojourn/sojourn/executor, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/sojourntest, desc: against the flow}
        internal:
          files: ["${base-path}/internal/**", "!$test"]
          deny:
            - {pkg: github.com/sojourn/sojourn/profiles, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/walk, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/reliability, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/executor, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/export, desc: against the flow}
            - {pkg: github.com/sojourn/sojourn/sojourntest, desc: against the flow}
        graphviz:
          files: ["!${base-path}/export/layout/**"]
          deny:
            - {pkg: github.com/goccy/go-graphviz, desc: it compiles WebAssembly at every start of a program that imports it}
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: '(^cmd/|^examples/|_test\.go$)', linters: [forbidigo]}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
