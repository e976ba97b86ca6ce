start: A
end: Z
vars: {n: 0, shown: 0}
states:
  A:
    arcs:
      - {do: two, to: A, when: n < 6, set: {n: n + 2, shown: shown + 1}}
      - {do: odd, to: B, when: n == 3}   ### warning: arc "odd" of "A" can never be taken
      - {do: stop, to: Z}
  B:   ### warning: the guards make state "B" unreachable, so "home" can never be taken
    arcs:
      - {do: home, to: A}
