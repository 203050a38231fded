version: "2"

linters:
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - unconvert
    - unparam
    - usetesting
  settings:
    depguard:
      rules:
        only-cmd-starts-the-embedded-server:
          files: ["**/client/**", "**/tui/**", "**/themes/**", "!$test"]
          deny:
            - pkg: github.com/mcpview/mcpview/embeddedserver
              desc: it is reached through client, like any other server
        tui-knows-no-protocol:
          files: ["**/tui/**"]
          deny:
            - pkg: github.com/mark3labs/mcp-go
              desc: the browser speaks to servers through client
        back-end-knows-no-screen:
          files: ["**/client/**", "**/embeddedserver/**"]
          deny:
            - pkg: charm.land
              desc: no UI library below tui
            - pkg: github.com/charmbracelet
              desc: no UI library below tui
            - pkg: github.com/mcpview/mcpview/tui
              desc: data flows toward the screen
            - pkg: github.com/mcpview/mcpview/themes
              desc: data flows toward the screen
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt
    - goimports

run:
  allow-parallel-runners: true
