@echo off
rem This is report.sh for Windows. tests.cmd sets the list of tests, or runs the one that it is given.
call .\tests.cmd
if errorlevel 1 exit /b 1
>report.xml echo ^<testsuite^>
for %%n in (%tests%) do call :report %%n
>>report.xml echo ^</testsuite^>
exit /b 0

:report
>>report.xml echo ^<testcase name="%1"^>
call .\tests.cmd %1
if errorlevel 1 echo ^<failure/^>>>report.xml
>>report.xml echo ^</testcase^>
