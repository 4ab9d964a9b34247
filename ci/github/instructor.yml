# For the instructor's private repository, which holds the whole course in course/, and roster.csv.
# CLASS_TOKEN is a secret that can read each student's repository, YOUR-ORG/lab1-STUDENT.
name: Grade
on: workflow_dispatch
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Clone each repository
        env:
          GH_TOKEN: ${{ secrets.CLASS_TOKEN }}
        run: |
          mkdir class
          gh repo list YOUR-ORG --limit 10000 --json name --jq '.[].name | select(startswith("lab1-"))' >repositories
          while read -r name; do
            gh repo clone "YOUR-ORG/$name" "class/${name#lab1-}" -- --quiet --bare
          done <repositories
      - uses: OWNER/gradekit@main
        with:
          arguments: |
            grade
            class
            --course=course
            --roster=roster.csv
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results
          path: gradekit-results
          include-hidden-files: true
