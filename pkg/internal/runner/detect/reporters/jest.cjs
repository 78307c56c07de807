// Writes Jest's results as JUnit XML for git tenon, with no package to install.
const fs = require("fs");
const path = require("path");

const escape = (text) =>
  String(text)
    .replace(/\u001b\[[0-9;]*m/g, "")
    .replace(/[\u0000-\u0008\u000b\u000c\u000e-\u001f\ufffe\uffff]/g, "\ufffd")
    .replace(/[&<>"\t\n\r]/g, (c) => `&#${c.charCodeAt(0)};`);

const testcase = (file, name, body) =>
  `<testcase classname="${escape(file)}" name="${escape(name)}">${body}</testcase>\n`;

const failure = (text) => `<failure>${escape(text)}</failure>`;

function verdict(test) {
  if (test.status === "failed") return failure(test.failureMessages.join("\n"));
  if (test.status !== "passed") return "<skipped/>";
  return test.invocations > 1 ? "<flakyFailure/>" : "";
}

module.exports = class {
  onRunComplete(_contexts, run) {
    let xml = "";
    for (const suite of run.testResults) {
      const file = path.relative(process.cwd(), suite.testFilePath);
      for (const test of suite.testResults) {
        xml += testcase(file, [...test.ancestorTitles, test.title].join(" > "), verdict(test));
      }
      if (suite.testExecError) {
        xml += testcase(file, "[suite]", failure(suite.failureMessage || suite.testExecError.message));
      }
    }
    fs.mkdirSync(".tenon-reports", { recursive: true });
    fs.writeFileSync(".tenon-reports/jest.xml", `<testsuite name="jest">\n${xml}</testsuite>\n`);
  }
};
