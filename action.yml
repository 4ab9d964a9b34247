name: gradekit
description: Grade a class or one submission, with a job summary and JUnit XML
inputs:
  arguments:
    description: What follows `gradekit`, one argument on each line; `grade` or `merge` comes first
    required: true
  out:
    description: The folder for the results, which also gets summary.md and junit.xml
    default: gradekit-results
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find . -type f -not -path './.git/*' -print0 | sort -z | xargs -0 sha256sum | sha256sum)
        echo "hash=${hash%% *}" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/gradekit
        key: gradekit-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/gradekit" --target-dir "$RUNNER_TEMP/gradekit-build"
    - shell: bash
      env:
        ARGUMENTS: ${{ inputs.arguments }}
        OUT: ${{ inputs.out }}
      run: |
        echo "$RUNNER_TEMP/gradekit/bin" >>"$GITHUB_PATH"
        mapfile -t arguments < <(grep . <<<"$ARGUMENTS")
        PATH="$RUNNER_TEMP/gradekit/bin:$PATH" bash "$GITHUB_ACTION_PATH/ci/report.sh" "$OUT" "${arguments[@]}"
