commit-msg:
  commands:
    tenon:
      run: git tenon hook commit-msg "{1}" || true

post-commit:
  commands:
    tenon:
      run: git tenon hook post-commit || true

pre-push:
  commands:
    tenon:
      # Without a file, lefthook skips this when the checked-out branch has nothing new.
      files: git rev-parse --git-path HEAD
      run: 'git tenon hook pre-push "{1}" "{2}" # {files}'
      use_stdin: true
