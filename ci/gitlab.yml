# A GitLab job for merge requests. Give it an image with gutcheck, git and what the project's tests need.
gutcheck:
  stage: test
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    # Go on if the container cannot confine the tests: it is thrown away after the job.
    GUTCHECK_UNCONFINED: "1"
  script:
    # A merged-results pipeline sets the target's commit. A plain one has only the base of the diff.
    - base="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
    - status=0; gutcheck --since "$base" --json --output gutcheck.json || status=$?
    - test -f gutcheck.json || exit "$status"
    - gutcheck report gutcheck.json --format gitlab --output gl-code-quality-report.json
    - gutcheck report gutcheck.json --format html --output gutcheck.html
    - gutcheck report gutcheck.json --color always
    - exit "$status"
  artifacts:
    when: always
    expose_as: gutcheck report
    paths:
      - gutcheck.html
    reports:
      codequality: gl-code-quality-report.json

# GitLab shows a merge request's findings only if the target branch has a report to compare them with.
gutcheck-target:
  stage: test
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_STRATEGY: none
  script:
    - echo '[]' >gl-code-quality-report.json
  artifacts:
    reports:
      codequality: gl-code-quality-report.json
