name: ptxstat
description: Checks CUDA kernels' memory and registers against GPU limits

inputs:
  run:
    description: A build command, run by bash. Give this or log.
  log:
    description: A build log, or a folder of records. Give this or run.
  args:
    description: Options for ptxstat, split and quoted as in a shell, with no expansion

runs:
  using: composite
  steps:
    - name: Install ptxstat's libraries
      shell: bash
      run: |
        packages=(cmake gcc make libcjson-dev libiberty-dev libpcre2-dev)
        as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }
        if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
          as_root apt-get update -qq
          as_root apt-get install -qq --no-install-recommends "${packages[@]}"
        fi

    - name: Build ptxstat
      shell: bash
      run: |
        cmake -S "$GITHUB_ACTION_PATH" -B "$RUNNER_TEMP/ptxstat" -DCMAKE_BUILD_TYPE=Release
        cmake --build "$RUNNER_TEMP/ptxstat" --parallel "$(nproc)"

    - name: Check the kernels
      shell: bash
      env:
        PTXSTAT_RUN: ${{ inputs.run }}
        PTXSTAT_LOG: ${{ inputs.log }}
        PTXSTAT_ARGS: ${{ inputs.args }}
      run: |
        case ${PTXSTAT_RUN:+run}${PTXSTAT_LOG:+log} in
        run) input=(-- bash -eo pipefail -c "$PTXSTAT_RUN") ;;
        log) input=("$PTXSTAT_LOG") ;;
        *) echo "::error title=ptxstat::give exactly one of the inputs run and log"; exit 2 ;;
        esac
        words=$(xargs printf '%s\n' <<<"$PTXSTAT_ARGS")
        mapfile -t options < <(printf %s "$words")
        summary=$(mktemp -p "$RUNNER_TEMP")
        trap 'cat "$summary" >>"$GITHUB_STEP_SUMMARY"' EXIT
        "$RUNNER_TEMP/ptxstat/ptxstat" --format github --report "markdown=$summary" \
          "${options[@]}" "${input[@]}"
