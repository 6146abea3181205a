#!/bin/sh
# Runs each planted test in a process of its own, and writes the results as JUnit XML.
# tests.sh sets $tests and defines run_test.
. ./tests.sh
cases=
for name in $tests; do
	failure=
	run_test "$name" || failure='<failure/>'
	cases="$cases<testcase name=\"$name\">$failure</testcase>"
done
echo "<testsuite>$cases</testsuite>" >report.xml
