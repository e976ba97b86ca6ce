version: 2   ### upgrade Sojourn
start: Hom   ### did you mean "Home"
end: Z
vars:
  out: 1     ### use that name already
  a-b: 1     ### letters, digits and _
secret: [password]   ### must be a path
states:
  Home:
    arcs:
      - {do: a}                              ### has no target
      - {do: b, to: Z, call: shape.yaml}     ### recursive
      - {do: c, to: Z, call: nowhere.yaml}   ### cannot be read
      - do: d
        branch:
          - {to: Z}                          ### put it last
          - {if: out.ok, to: Stop}
  Stop:      ### has no arcs; give it some, or list it under end
  Z:         ### warning: "Z" is an end, so its arcs are never taken
    arcs:
      - {do: again, to: Home}
