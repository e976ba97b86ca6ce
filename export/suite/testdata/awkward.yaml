# One case, whose every text means something in some format.
name: "a <b>model</b> #\nScenario: no"
start: "=1+1"
end: "\e[31mEnd"
secret: [input.password]
states:
  "=1+1":
    covers: ["@first #1"]
    arcs:
      - do: "*press* [here](there)\n  Scenario: no"
        to: <script> "x"
        input: {password: hunter2, again: {expr: '"is " + input.password'}, text: "\"\"\" `` | a;=b\n"}
        expected: "- a list\n\"\"\"\n| a | table |\n@tag &amp; $x$"
        meta: {key: it's $(echo no)}
  <script> "x":
    expected: "+1 is shown"
    arcs:
      - do: "-"
        branch:
          - {if: 'out.text == `a`', to: Last}
  Last:
    arcs:
      - {to: "\e[31mEnd", covers: [LAST_1]}
