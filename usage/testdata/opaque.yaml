start: A
end: Z
vars: {status: "", ids: [], byID: {}, listed: []}
states:
  A:
    arcs:
      - do: ask
        to: A
        set:
          status: out.status
          ids: concat(ids, [out.id])
          byID: put(byID, out.id, out.price * 2)
          listed: out.all
      - {do: counted, to: A, when: len(ids) < 3 && len(byID) > 0, input: {id: {pick: keys(byID)}}}
      - {do: compared, to: A, when: status == "paid"}   ### note: .*looks inside a reply.*branch
      - {do: indexed, to: A, when: "ids[0] > 5"}        ### looks inside a reply
      - {do: any, to: A, input: {id: {pick: listed}}}   ### looks inside a reply
      - {do: leave, to: Z}
