version: 2
updates:
  # Dependabot does not know requirements.lock. After one of these, run `make lock`.
  - package-ecosystem: pip
    directory: /
    schedule: { interval: weekly }
    versioning-strategy: increase-if-necessary
    ignore:
      - dependency-name: procrastinate # A new minor version needs a migration.

  - package-ecosystem: npm
    directory: /frontend
    schedule: { interval: weekly }
    groups:
      console:
        update-types: [minor, patch]

  - package-ecosystem: docker
    directory: /
    schedule: { interval: monthly }

  - package-ecosystem: docker-compose
    directory: /
    schedule: { interval: monthly }
    ignore:
      - dependency-name: postgres # A new major version cannot open the old one's data.
        update-types: [version-update:semver-major]

  - package-ecosystem: github-actions
    directories: [/, /.github/actions/install]
    schedule: { interval: monthly }
    groups:
      actions:
        patterns: ["*"]
