default_install_hook_types: [pre-commit, commit-msg, post-commit, pre-push]
repos:
  - repo: local
    hooks:
      - id: tenon-commit-msg
        name: git tenon trailers
        entry: sh -c 'git tenon hook commit-msg "$1" || true' --
        language: system
        stages: [commit-msg]
        always_run: true
      - id: tenon-post-commit
        name: git tenon anchor
        entry: git tenon hook post-commit
        language: system
        stages: [post-commit]
        always_run: true
        pass_filenames: false
      - id: tenon-pre-push
        name: git tenon verify
        entry: git tenon hook pre-push
        language: system
        stages: [pre-push] # before pre-commit 3.2: [push]
        always_run: true
        pass_filenames: false
        verbose: true
