version: 2
updates:
  - package-ecosystem: github-actions
    directories: [/, /.github/actions/*]
    schedule:
      interval: monthly
    cooldown:
      default-days: 7
    groups:
      actions:
        patterns: ["*"]

  - package-ecosystem: cargo
    directory: /
    schedule:
      interval: monthly
    cooldown:
      default-days: 7
    groups:
      compatible:
        update-types: [minor, patch]

  - package-ecosystem: pip
    directory: /.github/scripts
    schedule:
      interval: monthly
    cooldown:
      default-days: 7
    groups:
      linker:
        patterns: ["*"]
