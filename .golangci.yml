version: "2"

run:
  tests: true

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - makezero
    - misspell
    - nilerr
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    gocritic:
      disabled-checks: [appendAssign, ifElseChain, singleCaseSwitch]
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      checks: [all, -QF*, -ST1003]
    revive:
      rules:
        - name: context-as-argument
        - name: error-return
        - name: exported
        - name: package-comments
        - name: receiver-naming
        - name: unreachable-code
  exclusions:
    presets: [std-error-handling]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
