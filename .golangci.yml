version: "2"

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - sloglint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # The client has gone, and there is nobody left to tell.
        - (net/http.ResponseWriter).Write
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments:
            - allowTypesBefore: "*testing.T,testing.TB"
        - name: error-return
        - name: exported
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: time-naming
        - name: var-naming
    staticcheck:
      # Many errors are whole sentences for players (ST1005).
      checks: [all, -ST1005, -QF1008]
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Only public packages must comment every exported name.
      - path: (^|/)internal/
        linters: [revive]
        text: "^exported:"
      # docs/security.md explains this dependency.
      - linters: [staticcheck]
        text: "SA1019.*(nhooyr|coder/websocket)"

formatters:
  enable:
    - gofmt
    - goimports

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
