// Runs Khronos's glTF validator on each file of a directory. Exits with 1 if any has an error, or if there are none.
"use strict";

const fs = require("fs");
const path = require("path");
const validator = require("gltf-validator");

const errorSeverity = 0;
const mostShown = 5;

async function errorsOf(file) {
    try {
        const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), { maxIssues: 0 });
        return report.issues.messages
            .filter((issue) => issue.severity === errorSeverity)
            .map((issue) => `${issue.code} at ${issue.pointer ?? issue.offset}: ${issue.message}`);
    } catch (failure) {
        return [String(failure)];
    }
}

async function main(directory) {
    const names = fs.readdirSync(directory).sort();
    let validCount = 0;
    for (const name of names) {
        const errors = await errorsOf(path.join(directory, name));
        if (errors.length === 0) {
            ++validCount;
        } else {
            console.log([`FAIL  ${name}: ${errors.length} errors`, ...errors.slice(0, mostShown)].join("\n      "));
        }
    }
    console.log(`glTF validator: ${validCount} of ${names.length} exports have no errors`);
    process.exitCode = names.length > 0 && validCount === names.length ? 0 : 1;
}

main(process.argv[2]);
