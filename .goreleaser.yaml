# `bash .ci/release` builds all this, and checks it.
version: 2
project_name: sgdtui
dist: .dist/release

before:
  hooks:
    - bash .ci/release-extras .dist/extras

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X sgdtui/internal/cli.release={{ .Version }}"]

# goreleaser reads no tag in a clone that has no remote, so .ci/release does.
snapshot:
  version_template: '{{ envOrDefault "RELEASE" .Version }}'

archives:
  - name_template: 'sgdtui_{{ .Version }}_{{ replace .Os "darwin" "macos" }}_{{ .Arch }}'
    wrap_in_directory: true
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - CHANGELOG.md
      - docs
      - { src: .dist/extras/NOTICES.txt, dst: NOTICES.txt }
      - { src: .dist/extras/completions, dst: completions }

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    section: science
    maintainer: The sgdtui maintainers
    description: |-
      terminal laboratory for stochastic optimization
      It races SGD, SVRG, SAGA, Adam and other methods on a neural network or a linear model, live.
    contents:
      - { src: README.md, dst: /usr/share/doc/sgdtui/README.md }
      - { src: CHANGELOG.md, dst: /usr/share/doc/sgdtui/CHANGELOG.md }
      - { src: docs, dst: /usr/share/doc/sgdtui/docs, type: tree }
      - { src: .dist/extras/NOTICES.txt, dst: /usr/share/doc/sgdtui/NOTICES.txt }
      - { src: .dist/extras/completions/sgdtui.bash, dst: /usr/share/bash-completion/completions/sgdtui }
      - { src: .dist/extras/completions/sgdtui.zsh, dst: /usr/share/zsh/vendor-completions/_sgdtui }
      - { src: .dist/extras/completions/sgdtui.fish, dst: /usr/share/fish/vendor_completions.d/sgdtui.fish }

checksum:
  name_template: checksums.txt

# The files are built, and published nowhere.
changelog:
  disable: true
release:
  disable: true
