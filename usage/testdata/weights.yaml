start: A
end: Z
states:
  A:   ### given for some and not for others
    arcs:
      - {do: b, to: B, weight: 2}
      - {do: c, to: C}
  B:   ### add up to 110%
    arcs:
      - {do: x, to: D, weight: 70%}
      - {do: y, to: E, weight: 40%}
  C:
    arcs:
      - {do: x, to: Z, weight: -1}      ### 0 or more
      - {do: y, to: Z, weight: often}   ### is not a weight
      - {do: z, to: Z, weight: 1/0}     ### finite
  D:   ### leaves nothing of 1 for rest
    arcs:
      - {do: x, to: Z, weight: 3}
      - {do: x, to: Z, weight: rest}
  E:   ### reaches no end, so.*weight 0 ### reaches no end in profile partial
    arcs:
      - {do: stay, to: E, weight: 1}
      - {do: out, to: Z, weight: 0}
profiles:
  partial:
    C: {x: 1, y: 1}   ### leave out \["z"\]
    D: {x: 1}         ### fits more than one arc
    Q: {x: 1}         ### not a state with arcs
mixes:
  both: {default: 1, partal: 1}   ### did you mean "partial"
