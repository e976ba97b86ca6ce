start: A
end: Z
vars: {locked: false}
states:
  A:   ### reaches no end once it is in "A" with locked = true, reached by lock
    arcs:
      - {do: lock, to: A, set: {locked: true}}
      - {do: leave, to: Z, when: not locked}
