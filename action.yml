name: gutcheck
description: Tell, for each function that a pull request changes, whether any test notices when it is broken.
branding:
  icon: check-circle
  color: green

inputs:
  path:
    description: The folder to probe.
    default: .
  since:
    description: The ref to compare with. By default, the base of the pull request or the commit before the push.
    default: ""
  max-probes:
    description: Probe at most this many functions. By default there is no limit.
    default: ""
  comment:
    description: "Keep one comment on the pull request. Needs the permission pull-requests: write."
    default: "true"
  sarif-file:
    description: Also write SARIF to this file.
    default: ""
  fail-on-hollow:
    description: Fail the job on a hollow test, or on what fail-on names.
    default: "true"
  fail-on:
    description: What else fails the job, such as unpinned,idle,skipped. By default, what fail-on in gutcheck.toml names.
    default: ""
  shard:
    description: Probe only share K/N and publish nothing. Upload the report output, and give the uploads to the reports input.
    default: ""
  reports:
    description: A folder with the saved reports of all shards. They are merged and published, and nothing is probed.
    default: ""
  token:
    description: The token for the comment. The step that runs the tests does not get it.
    default: ${{ github.token }}

outputs:
  report:
    description: The path of the saved JSON report.
    value: ${{ steps.probe.outputs.report }}

runs:
  using: composite
  steps:
    - id: download
      shell: bash
      env:
        REPOSITORY: ${{ github.server_url }}/${{ github.action_repository }}
        REF: ${{ github.action_ref }}
      run: |
        status=0
        sh "$GITHUB_ACTION_PATH/ci/obtain.sh" download "$RUNNER_TEMP/gutcheck-bin" "$REPOSITORY" "$REF" || status=$?
        if [ $status != 3 ]; then exit $status; fi
        echo "build=true" >>"$GITHUB_OUTPUT"
        echo "toolchain=$(go env GOTOOLCHAIN 2>/dev/null)" >>"$GITHUB_OUTPUT"

    # Go 1.21 and later can build it, which leaves the job's own Go in place for its tests.
    - if: steps.download.outputs.build == 'true' && steps.download.outputs.toolchain == ''
      uses: actions/setup-go@v6
      with:
        go-version: stable
        cache: false

    - id: build
      if: steps.download.outputs.build == 'true'
      shell: bash
      run: sh "$GITHUB_ACTION_PATH/ci/obtain.sh" build "$RUNNER_TEMP/gutcheck-bin"

    # Inputs arrive through the environment, so that they stay text. A machine that cannot confine the tests is thrown away after.
    - id: probe
      if: inputs.reports == ''
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_MAX_PROBES: ${{ inputs.max-probes }}
        INPUT_SHARD: ${{ inputs.shard }}
      run: |
        report="$(mktemp -d "$RUNNER_TEMP/gutcheck-report.XXXXXX")/run${INPUT_SHARD//\//-of-}.json"
        "$RUNNER_TEMP/gutcheck-bin/gutcheck" action probe --unconfined --output="$report" \
          ${INPUT_SINCE:+"--since=$INPUT_SINCE"} ${INPUT_MAX_PROBES:+"--max-probes=$INPUT_MAX_PROBES"} \
          ${INPUT_SHARD:+"--shard=$INPUT_SHARD"} -- "$INPUT_PATH"
        echo "report=$report" >>"$GITHUB_OUTPUT"

    - id: publish
      if: inputs.shard == ''
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_FAIL_ON_HOLLOW: ${{ inputs.fail-on-hollow }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_REPORTS: ${{ inputs.reports }}
        REPORT: ${{ steps.probe.outputs.report }}
      run: |
        reports=("$REPORT")
        if [ -n "$INPUT_REPORTS" ]; then reports=("$INPUT_REPORTS"/*.json); fi
        "$RUNNER_TEMP/gutcheck-bin/gutcheck" action publish --path="$INPUT_PATH" --comment="$INPUT_COMMENT" \
          --sarif-file="$INPUT_SARIF_FILE" --fail-on-hollow="$INPUT_FAIL_ON_HOLLOW" \
          ${INPUT_FAIL_ON:+"--fail-on=$INPUT_FAIL_ON"} -- "${reports[@]}"
