- id: gutcheck
  name: gutcheck
  description: Refuse a commit whose tests are hollow. Downloads the release's binary, or else builds gutcheck.
  entry: ci/pre-commit.sh
  language: script
  pass_filenames: false
  require_serial: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: gutcheck-system
  name: gutcheck
  description: Refuse a commit whose tests are hollow, with the gutcheck that is on PATH.
  entry: gutcheck pre-commit
  language: system
  pass_filenames: false
  require_serial: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
