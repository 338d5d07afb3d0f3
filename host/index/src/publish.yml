# To publish a mod, open a pull request that adds its zip to `incoming`. The bot plays it there; once
# that is merged, the mod is listed. Serve this branch with GitHub Pages.
#
# Under Settings > Secrets and variables > Actions > Variables, set EMBERKEEP_REPOSITORY to the
# game's repository, as owner/name. Its latest release does the checking.
name: Publish

on:
  pull_request:
  push:
    branches: [main]
    paths: ["incoming/**"]

concurrency: ${{ github.ref }}

jobs:
  publish:
    runs-on: ubuntu-latest
    permissions:
      # GitHub gives a pull request from a fork no more than reading.
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Check that it only adds zips
        if: github.event_name == 'pull_request'
        run: |
          if git diff --name-only "origin/$GITHUB_BASE_REF" HEAD | grep -v '^incoming/[^/]*\.zip$'; then
            echo "::error::A mod is published by adding its zip to incoming/, and nothing else"
            exit 1
          fi
      - name: Install the game
        env:
          GH_TOKEN: ${{ github.token }}
          GAME: ${{ vars.EMBERKEEP_REPOSITORY }}
        run: |
          sudo apt-get update && sudo apt-get install --yes mesa-vulkan-drivers
          gh release download --repo "$GAME" --pattern '*-linux-x86_64.tar.gz' --output - |
            tar -xz --strip-components=1 -C "$RUNNER_TEMP"
      - name: Check, play and list the mods
        run: |
          shopt -s nullglob
          zips=(incoming/*.zip)
          if [ ${#zips[@]} -gt 0 ]; then "$RUNNER_TEMP/emberkeep" index add . "${zips[@]}"; fi
      - name: Publish them
        if: github.event_name == 'push'
        run: |
          rm -f incoming/*.zip .lock
          touch .nojekyll
          git add --all
          git -c user.name=index -c user.email=index@example.invalid commit -m "List the incoming mods" || exit 0
          git push
