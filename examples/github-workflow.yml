# Copy this file to .github/workflows/eksguard.yml, and set the values under `env`.
# It previews each pull request with the pack, comments with the report, and uploads the findings to code scanning.
name: eksguard

on:
  pull_request:
  push:
    branches: [main] # code scanning compares a pull request with this branch

env:
  PROJECT_DIR: infra # the folder of Pulumi.yaml
  PACK_DIR: policy # the folder that `eksguard init` wrote
  STACK: acme/shop/prod
  EKSGUARD_PACKAGE: git+https://github.com/OWNER/eksguard@TAG # or the path of a wheel
  AWS_ROLE: arn:aws:iam::111122223333:role/pulumi-preview # a read-only role that trusts GitHub's OIDC provider
  AWS_REGION: us-west-2

permissions: {}

concurrency:
  group: eksguard-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  # This job runs the pull request's code, so it cannot write to the repository. Forks get no secrets, and are skipped.
  preview:
    if: github.event_name == 'push' || github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write # to assume the AWS role
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: pulumi/actions@v6 # with no command, it only installs the CLI
      - name: Install the pack, the command and the program's dependencies
        run: |
          python -m venv "$PACK_DIR/venv"
          "$PACK_DIR/venv/bin/pip" install -r "$PACK_DIR/requirements.txt" "$EKSGUARD_PACKAGE"
          pulumi install --cwd "$PROJECT_DIR"
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: ${{ env.AWS_ROLE }}
          aws-region: ${{ env.AWS_REGION }}

      - name: Preview with the pack
        id: preview
        env:
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
          EKSGUARD_REPORT: ${{ runner.temp }}/reports/eksguard.md
        run: |
          mkdir -p "$RUNNER_TEMP/reports"
          printf '## eksguard\n\nThe preview failed before the pack ran. See the log.\n' > "$EKSGUARD_REPORT"
          pulumi preview --non-interactive --cwd "$PROJECT_DIR" --stack "$STACK" \
            --policy-pack "$GITHUB_WORKSPACE/$PACK_DIR" \
            --policy-pack-config "$GITHUB_WORKSPACE/$PACK_DIR/policy-config.json"

      # Pulumi does not tell a pack where each resource is declared. Its JSON output does, and SARIF needs that.
      - name: Write the SARIF
        id: sarif
        if: ${{ !cancelled() && steps.preview.outcome != 'skipped' }}
        env:
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
        run: |
          pulumi preview --non-interactive --cwd "$PROJECT_DIR" --stack "$STACK" --json --show-sames \
            > "$RUNNER_TEMP/preview.json"
          # Exit code 1 means that a finding blocks, which the step above has reported.
          "$PACK_DIR/venv/bin/eksguard" check - --format sarif --project-dir "$PROJECT_DIR" \
            --config "$PACK_DIR/policy-config.json" --rules "$PACK_DIR/own_rules.py" \
            < "$RUNNER_TEMP/preview.json" > "$RUNNER_TEMP/eksguard.sarif" || [ $? -eq 1 ]
          mv "$RUNNER_TEMP/eksguard.sarif" "$RUNNER_TEMP/reports/"

      - uses: actions/upload-artifact@v4
        id: upload
        if: ${{ !cancelled() && steps.preview.outcome != 'skipped' }}
        with:
          name: eksguard
          path: ${{ runner.temp }}/reports
    outputs:
      has-reports: ${{ steps.upload.outcome == 'success' }}

  # This job can write, and runs none of the pull request's code.
  report:
    needs: preview
    if: ${{ !cancelled() && needs.preview.outputs.has-reports == 'true' }}
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write # the comment
      security-events: write # the SARIF
      contents: read
      actions: read # the SARIF, in a private repository
    steps:
      - uses: actions/checkout@v5 # the upload reads the commit from it
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          name: eksguard
          path: eksguard-reports

      - name: Comment, or update the last comment
        id: comment
        if: github.event_name == 'pull_request'
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
        run: |
          export MARK="<!-- eksguard $STACK -->"
          { echo "$MARK"; cat eksguard-reports/eksguard.md; } > "$RUNNER_TEMP/comment.md"
          issues="repos/$GITHUB_REPOSITORY/issues"
          id=$(gh api --paginate "$issues/$PULL_REQUEST/comments" \
            --jq '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARK))) | .id' | tail -n 1)
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$issues/comments/$id" --field "body=@$RUNNER_TEMP/comment.md"
          else
            gh api --silent --method POST "$issues/$PULL_REQUEST/comments" --field "body=@$RUNNER_TEMP/comment.md"
          fi

      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('eksguard-reports/eksguard.sarif') != '' }}
        with:
          sarif_file: eksguard-reports/eksguard.sarif
          category: eksguard/${{ env.STACK }}
