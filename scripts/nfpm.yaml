# The Debian package. scripts/package stages usr/ and sets the variables.
name: git-tenon
arch: ${TENON_ARCH}
version: ${TENON_VERSION}
section: vcs
priority: optional
maintainer: Gittenon maintainers <maintainers@users.noreply.gittenon.example>
homepage: https://github.com/git-tenon/git-tenon
license: Apache-2.0
description: |
  record test runs in git, and verify them in any clone
  With git tenon a pull request proves its own test evidence, and a coding
  agent works under a warrant that is checked before each of its tool calls.
depends:
  - git (>= 1:2.38)
  - libc6
recommends:
  - libgit2-1.9 | libgit2-1.8 | libgit2-1.7 | libgit2-1.5
suggests:
  - man-db
  - openssh-client
contents:
  - src: usr
    dst: /usr
    type: tree
