import unit

failure = "" if unit.ANSWER == 42 else "<failure message='not 42'/>"
with open("report.xml", "w") as report:
    report.write(f"<testsuite><testcase name='answer'>{failure}</testcase></testsuite>")
