start: A
end: Z
vars: {locked: false}
states:
  A:   ### reaches no end once it is in "A" with locked = true, reached by lock
    arcs:
      - {do: lock, to: A, weight: 0, set: {locked: true}}
      - {do: wait, to: A, weight: 1}
      - {do: leave, to: Z, weight: 1, when: not locked}
profiles:
  careless:
    A: {lock: 1, wait: 1, leave: 1}
