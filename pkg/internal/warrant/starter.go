package warrant

import (
	"fmt"
	"slices"
	"strings"
)

// starterCommands has a row of commands for each line of the starter warrant.
// It leaves out what reaches the network, what mainly runs its argument, and
// what mainly writes to its argument, which fs.write would not see.
const starterCommands = `git status,git diff,git log,git show,git blame,git grep,git ls-files,git ls-tree
git --no-pager status,git --no-pager diff,git --no-pager log,git --no-pager show
git --no-pager blame,git --no-pager grep,git --no-pager branch,git remote -v
git rev-parse,git rev-list,git merge-base,git describe,git cat-file,git check-ignore
git add,git commit,git mv,git rm,git restore,git stash,git branch,git switch,git checkout,git tenon
ls,tree,cat,head,tail,wc,grep,rg,find,sed -n,nl,sort,uniq,cut,tr,diff,cmp,jq
xargs grep,xargs wc,xargs cat,file,stat,du,basename,dirname,realpath
echo,printf,pwd,which,command -v,date,sleep,true,false,exit,test,[,mkdir
set -e,set -eu,set -euo pipefail,set -o pipefail
go test,go build,go vet,go fmt,go doc,go list,go version,go mod tidy,gofmt,golangci-lint,make
npm test,npm run,pnpm test,pnpm run,yarn test,yarn run,node --test
npx vitest,npx jest,npx tsc,npx eslint,npx prettier
pytest,python -m pytest,python3 -m pytest,uv run pytest,ruff,mypy
python -m unittest,python3 -m unittest
cargo test,cargo nextest,cargo build,cargo check,cargo clippy,cargo fmt
mvn test,./mvnw test,gradle test,./gradlew test,dotnet test,dotnet build
rspec,bundle exec rspec`

// Outside the repository, starterLayout admits only the places where hosts have
// an agent keep its plans and notes, or read a skill or a long output.
const starterLayout = `{
  "version": 1,
  "capabilities": {
    "fs.read": {"path": {"any": [
      {"under": "."},
      {"under": "~/.claude/plans"}, {"under": "~/.claude/skills"},
      {"glob": "~/.claude/projects/*/memory/*"}, {"glob": "~/.claude/projects/*/tool-results/*"},
      {"glob": "/tmp/claude-*/tasks/*.output"}, {"glob": "/private/tmp/claude-*/tasks/*.output"},
      {"glob": "~/.copilot/session-state/*/plan.md"}, {"glob": "~/.gemini/tmp/*/plans/*"},
      {"under": "~/.cursor/plans"}, {"glob": "~/.cursor/projects/*/terminals/*"}
    ]}},
    "fs.write": {"path": {"any": [
      {"under": "."},
      {"under": "~/.claude/plans"}, {"glob": "~/.claude/projects/*/memory/*"},
      {"glob": "~/.copilot/session-state/*/plan.md"}, {"glob": "~/.gemini/tmp/*/plans/*"},
      {"under": "~/.cursor/plans"}
    ]}},
    "web.fetch": {"url": {"url": {"schemes": ["https"]}}},
    "shell": {"command": {"commands": [
      %s
    ]}},
    %s
  }
}
`

// Starter returns a warrant under which an agent can do ordinary work. It also
// lists the commands in the given shell lines, and names the given tools.
func Starter(lines []string, tools []string) []byte {
	var rows []string
	var listed commands
	add := func(row []string) {
		for i, words := range row {
			listed = append(listed, strings.Fields(words))
			row[i] = encode(words)
		}
		rows = append(rows, strings.Join(row, ", "))
	}
	for row := range strings.SplitSeq(starterCommands, "\n") {
		add(strings.Split(row, ","))
	}
	for _, line := range lines {
		script, err := readScript(line, "/")
		if err != nil {
			continue // `git tenon run` still runs it
		}
		for _, cmd := range script.commands {
			words := strings.Join(cmd.words, " ")
			if !cmd.more && slices.Equal(strings.Fields(words), cmd.words) && listed.lists(cmd) != holds {
				add([]string{words})
			}
		}
	}
	var free []string
	for row := range slices.Chunk(tools, 4) {
		var names []string
		for _, tool := range row {
			names = append(names, encode(tool)+`: "*"`)
		}
		free = append(free, strings.Join(names, ", "))
	}
	return fmt.Appendf(nil, starterLayout, strings.Join(rows, ",\n      "), strings.Join(free, ",\n    "))
}
