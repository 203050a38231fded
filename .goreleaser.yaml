version: 2
project_name: mcpview

before:
  hooks:
    - sh -c 'mkdir -p .release && go run -ldflags "-X main.version={{ .Version }}" ./cmd/mcpview man > .release/mcpview.1'
    - sh -c 'for shell in bash zsh fish powershell; do go run ./cmd/mcpview completion $shell > .release/mcpview.$shell || exit; done'
    - sh -c '.ci/licences > .release/THIRD-PARTY-LICENCES.txt'

builds:
  - main: ./cmd/mcpview
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - "*.md"
      - docs/*
      - { src: .release/THIRD-PARTY-LICENCES.txt, dst: THIRD-PARTY-LICENCES.txt }
      - { src: .release/mcpview.1, dst: man/mcpview.1 }
      - { src: .release/mcpview.bash, dst: completions/mcpview.bash }
      - { src: .release/mcpview.zsh, dst: completions/_mcpview }
      - { src: .release/mcpview.fish, dst: completions/mcpview.fish }
      - { src: .release/mcpview.powershell, dst: completions/mcpview.ps1 }

checksum:
  name_template: checksums.txt

changelog:
  disable: true
