start: A
end: Z
vars:
  flag: false
  n: 0   ### note: variable "n" steers a guard and seems to grow without bound
states:
  A:
    arcs:
      - {do: up, to: A, set: {n: n + 1, flag: not flag}}
      - {do: leave, to: Z, when: n >= 3 || flag}
