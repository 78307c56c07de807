package warrant

import (
	"fmt"
	"slices"
	"strings"
)

// starterCommands has a row of commands for each line of the starter warrant.
// It leaves out what reaches the network or mainly runs its argument.
const starterCommands = `git status,git diff,git log,git show,git blame,git grep,git ls-files,git rev-parse
git add,git commit,git mv,git rm,git restore,git branch,git switch,git checkout,git tenon
ls,cat,head,tail,wc,grep,rg,find,sed -n,nl,sort,uniq,cut,tr,diff,jq
echo,printf,pwd,which,date,true,test,[,mkdir
go test,go build,go vet,go fmt,go doc,go list,go mod tidy,gofmt,make
npm test,npm run,pnpm test,yarn test,npx vitest,npx jest,npx tsc,node --test
pytest,python -m pytest,python3 -m pytest,uv run pytest,ruff,mypy
cargo test,cargo build,cargo check,cargo clippy,cargo fmt
mvn test,./mvnw test,gradle test,./gradlew test,dotnet test,dotnet build
rspec,bundle exec rspec`

const starterLayout = `{
  "version": 1,
  "capabilities": {
    "fs.read": {"path": {"any": [{"under": "."}, {"under": "~/.claude/plans"}]}},
    "fs.write": {"path": {"any": [{"under": "."}, {"under": "~/.claude/plans"}]}},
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
