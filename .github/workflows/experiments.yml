name: Experiments

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    # Named, because only then does a failure inside a pipe fail the step.
    shell: bash

jobs:
  code:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      # Nx names its cache's database after the machine, and each runner is another machine.
      NX_DB_NAME: ci
      HF_HUB_OFFLINE: '1'
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - uses: actions/setup-node@v7
        with: { node-version: 22, cache: npm }
      - run: npm ci
      - uses: actions/cache@v6
        with:
          path: ~/.nx
          key: checks-${{ runner.os }}-${{ runner.arch }}-${{ github.sha }}
          restore-keys: checks-${{ runner.os }}-${{ runner.arch }}-
      # The checks of a package that the change does not reach come from the cache.
      - run: npx nx run-many -t lint,typecheck,test

  experiment:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      # The experiment that always runs, and that gates a pull request.
      EXPERIMENT: starter
      # All but the quick experiments, so that a new one is never started by accident.
      TOO_LONG: '*,!starter,!offline'
      # Nx names its cache's database after the machine, and each runner is another machine.
      NX_DB_NAME: ci
      NX_MAX_CACHE_SIZE: 1GB
    steps:
      - uses: actions/checkout@v7
        with: { fetch-depth: 0, persist-credentials: false }
      - uses: actions/setup-node@v7
        with: { node-version: 22, cache: npm }
      - run: npm ci

      # ~/.nx holds both the cached outputs and the database without which Nx ignores them.
      - name: Keep Nx's cache
        uses: actions/cache@v6
        with:
          path: ~/.nx
          key: nx-${{ runner.os }}-${{ runner.arch }}-${{ github.sha }}
          restore-keys: nx-${{ runner.os }}-${{ runner.arch }}-
      # Without restore-keys, so that old embeddings do not pile up. Missing ones are computed again.
      - name: Keep the embedding store
        uses: actions/cache@v6
        with:
          path: ~/.cache/mathlens
          key: store-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('package-lock.json', 'packages/core/src/**', 'packages/compute/src/**', 'packages/encoder/src/**', 'packages/latex/src/**', 'packages/corpus/src/**', 'datasets/sample/*', format('pipelines/{0}/experiment.yaml', env.EXPERIMENT)) }}
      - name: Keep the hub's models
        uses: actions/cache@v6
        with:
          path: ~/.cache/huggingface/hub
          key: hub-${{ hashFiles(format('pipelines/{0}/experiment.yaml', env.EXPERIMENT)) }}

      - name: Find the base
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        # A first push has no commit before it, and a forced one may have lost it.
        run: |
          git cat-file -e "$BASE^{commit}" || BASE=$(git rev-list --max-parents=0 --max-count=1 HEAD)
          echo "NX_BASE=$BASE" >> "$GITHUB_ENV"

      - name: List the affected experiments
        run: |
          affected=$(npx nx show projects --affected --base="$NX_BASE" --head=HEAD -t report --json)
          printf 'Affected experiments: %s\n\n' "$affected" >> "$GITHUB_STEP_SUMMARY"

      - name: Run the quick ones among them
        run: npx nx affected -t report --base="$NX_BASE" --head=HEAD --exclude="$TOO_LONG"

      # Always, because only the tasks' hashes show a moved hub branch or a changed default.
      - name: Run the experiment
        run: npx nx run-many -t report -p "$EXPERIMENT"

      - uses: actions/upload-artifact@v7
        with:
          name: report
          path: |
            pipelines/${{ env.EXPERIMENT }}/out/report.html
            pipelines/${{ env.EXPERIMENT }}/out/results.json
            pipelines/${{ env.EXPERIMENT }}/out/*.csv

      # Checkouts of one repository share ~/.nx, so the base's results come from the cache.
      - name: Compare with the base
        if: github.event_name == 'pull_request'
        run: |
          base=$RUNNER_TEMP/base
          git worktree add --detach "$base" "$NX_BASE"
          if [ ! -d "$base/pipelines/$EXPERIMENT" ]; then
            echo "The base has no experiment $EXPERIMENT to compare with." >> "$GITHUB_STEP_SUMMARY"
            exit 0
          fi
          (cd "$base" && npm ci && npx nx run-many -t report -p "$EXPERIMENT")
          npx mathlens compare "$base/pipelines/$EXPERIMENT/out" "pipelines/$EXPERIMENT/out" \
            --tolerance 0.01 --significant --allow-better | tee -a "$GITHUB_STEP_SUMMARY"
