version: "2"

linters:
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - lll
    - misspell
    - nolintlint
    - unconvert
    - unparam
    - usetesting
  settings:
    depguard:
      # A rule that denies *module lists all of our own packages that it may import.
      rules:
        support-stands-alone:
          files: ["**/client/support/**", "!$test"]
          list-mode: lax
          deny: &leaf
            - &module {pkg: github.com/mcpview/mcpview, desc: see the diagram in docs/architecture.md}
            - &protocol {pkg: github.com/mark3labs/mcp-go, desc: only the wire and the server know the protocol}
            - {pkg: net/http, desc: this package does no I/O with a server}
          allow:
            - github.com/mcpview/mcpview/client/support
        data-model-is-a-leaf:
          files: ["**/client/resource/*.go", "**/client/secrets/*.go", "**/client/tokens/*.go", "**/themes/*.go", "!$test"]
          list-mode: lax
          deny: *leaf
          allow:
            - github.com/mcpview/mcpview/client/support
        content-needs-only-the-model:
          files: ["**/client/content/*.go", "**/client/history/*.go", "**/client/hostlimits/*.go", "**/client/snapshot/*.go", "**/client/wirelog/*.go", "**/client/internal/deviation/*.go", "!$test"]
          list-mode: lax
          deny: *leaf
          allow:
            - github.com/mcpview/mcpview/client/support
            - github.com/mcpview/mcpview/client/resource
            - github.com/mcpview/mcpview/client/content
            - github.com/mcpview/mcpview/client/secrets
            - github.com/mcpview/mcpview/client/wirelog
        the-context-needs-no-connection:
          files: ["**/client/internal/skills/*.go", "**/client/document/*.go", "**/client/search/*.go", "**/client/schema/*.go", "**/client/bundle/*.go", "**/client/mask/*.go", "!$test"]
          list-mode: lax
          deny: *leaf
          allow:
            - github.com/mcpview/mcpview/client/support
            - github.com/mcpview/mcpview/client/resource
            - github.com/mcpview/mcpview/client/content
            - github.com/mcpview/mcpview/client/document
            - github.com/mcpview/mcpview/client/schema
            - github.com/mcpview/mcpview/client/search
            - github.com/mcpview/mcpview/client/secrets
            - github.com/mcpview/mcpview/client/tokens
        decoding-needs-no-transport:
          files: ["**/client/internal/decode/*.go", "!$test"]
          list-mode: lax
          deny: [*module]
          allow:
            - github.com/mcpview/mcpview/client/support
            - github.com/mcpview/mcpview/client/resource
            - github.com/mcpview/mcpview/client/wirelog
            - github.com/mcpview/mcpview/client/internal/deviation
        transports-know-no-session:
          files: ["**/client/transport/**", "!$test"]
          list-mode: lax
          deny: [*module]
          allow:
            - github.com/mcpview/mcpview/client/support
            - github.com/mcpview/mcpview/client/resource
            - github.com/mcpview/mcpview/client/wirelog
            - github.com/mcpview/mcpview/client/internal/deviation
            - github.com/mcpview/mcpview/client/content
            - github.com/mcpview/mcpview/client/internal/decode
            - github.com/mcpview/mcpview/client/transport
        the-session-leader-starts-early:
          files: ["**/client/transport/child/*.go", "**/client/support/launch/*.go", "!$test"]
          deny:
            - {pkg: regexp, desc: see init in leader_unix.go}
        sessions-know-no-connection:
          files: ["**/client/internal/session/*.go", "!$test"]
          list-mode: lax
          deny: [*module]
          allow:
            - github.com/mcpview/mcpview/client/support
            - github.com/mcpview/mcpview/client/resource
            - github.com/mcpview/mcpview/client/wirelog
            - github.com/mcpview/mcpview/client/internal/deviation
            - github.com/mcpview/mcpview/client/internal/decode
            - github.com/mcpview/mcpview/client/transport$
        live-data-uses-interfaces:
          files: ["**/client/internal/live/*.go", "!$test"]
          list-mode: lax
          deny: *leaf
          allow:
            - github.com/mcpview/mcpview/client/support
            - github.com/mcpview/mcpview/client/resource
            - github.com/mcpview/mcpview/client/internal/decode
        the-connection-uses-nothing-above-it:
          files: ["**/client/*.go", "!$test"]
          list-mode: lax
          deny: [*module]
          allow:
            - github.com/mcpview/mcpview/client/support
            - github.com/mcpview/mcpview/client/resource
            - github.com/mcpview/mcpview/client/internal
            - github.com/mcpview/mcpview/client/secrets
            - github.com/mcpview/mcpview/client/transport$
            - github.com/mcpview/mcpview/client/wirelog
        the-workspace-is-on-top:
          files: ["**/client/auth/*.go", "**/client/config/*.go", "**/client/catalog/*.go", "**/client/check/*.go", "**/client/cost/*.go", "**/client/advice/*.go", "**/client/workspace/*.go", "!$test"]
          deny:
            - *protocol
            - {pkg: github.com/mcpview/mcpview/client/internal, desc: use a Conn}
            - {pkg: github.com/mcpview/mcpview/client/workspace, desc: only the front ends use it}
        features-use-a-conn:
          files: ["**/client/tokensum/*.go", "**/client/lastmarks/*.go", "**/client/saves/*.go", "**/client/compare/*.go", "**/client/commandline/*.go", "**/client/capture/*.go", "!$test"]
          deny:
            - *protocol
            - {pkg: github.com/mcpview/mcpview/client/internal, desc: use a Conn}
        providers-need-no-connection:
          files: ["**/embeddedserver/**", "!**/servertest/**", "!**/gateway/**", "!$test"]
          list-mode: lax
          deny: [*module]
          allow:
            - github.com/mcpview/mcpview/client/support
            - github.com/mcpview/mcpview/client/resource
            - github.com/mcpview/mcpview/client/content
            - github.com/mcpview/mcpview/client/schema
            - github.com/mcpview/mcpview/client/bundle
            - github.com/mcpview/mcpview/client/document
            - github.com/mcpview/mcpview/client/search
            - github.com/mcpview/mcpview/client/secrets
            - github.com/mcpview/mcpview/client/tokens
            - github.com/mcpview/mcpview/client/mask
            - github.com/mcpview/mcpview/client/snapshot
            - github.com/mcpview/mcpview/embeddedserver
        painting-needs-only-the-model:
          files: ["**/tui/paint/**", "**/tui/preview/**", "!$test"]
          list-mode: lax
          deny: *leaf
          allow:
            - github.com/mcpview/mcpview/client/support
            - github.com/mcpview/mcpview/client/resource
            - github.com/mcpview/mcpview/client/content
            - github.com/mcpview/mcpview/client/document
            - github.com/mcpview/mcpview/client/history
            - github.com/mcpview/mcpview/client/search
            - github.com/mcpview/mcpview/themes
            - github.com/mcpview/mcpview/tui/
        only-front-ends-start-the-embedded-server:
          files: ["**/client/**", "**/themes/**", "!$test"]
          deny:
            - {pkg: github.com/mcpview/mcpview/embeddedserver, desc: it is reached through client}
        tui-knows-no-protocol:
          files: ["**/tui/**"]
          deny:
            - *protocol
        panes-know-no-root:
          files: ["**/tui/*/**", "!$test"]
          deny:
            - {pkg: github.com/mcpview/mcpview/tui$, desc: the root uses the panes}
        back-end-knows-no-screen:
          files: ["**/client/**", "**/embeddedserver/**"]
          deny:
            - {pkg: charm.land, desc: no UI library below tui}
            - {pkg: github.com/charmbracelet, desc: no UI library below tui}
            - {pkg: github.com/mcpview/mcpview/tui, desc: data flows toward the screen}
            - {pkg: github.com/mcpview/mcpview/themes, desc: data flows toward the screen}
        requests-go-through-our-session:
          files: ["$all", "!$test", "!**/cmd/bench/**"]
          deny:
            - {pkg: github.com/mark3labs/mcp-go/client, desc: see docs/architecture.md}
    lll:
      line-length: 120
      tab-width: 4
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt
    - goimports

run:
  allow-parallel-runners: true
