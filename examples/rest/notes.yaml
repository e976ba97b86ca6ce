# How people use a service that keeps notes. Each stimulus is the request itself.
name: notes
start: Outside
end: Left
vars:
  titles: {}   # by the ids that the service gave
secret: [input.body.password]
states:
  Outside:
    arcs:
      - do: POST /login
        name: log-in
        to: Inside
        weight: 85
        input:
          body: {user: {one_of: [ada, grace]}, password: correct horse}
        expect: out.status == 200
        covers: [AUTH-1]
      - do: POST /login
        name: mistype
        to: Outside
        weight: 10
        input:
          body: {user: ada, password: incorrect hoarse}
        expect: out.status == 401
        covers: [AUTH-2]
      # This holds only because no cookie is left from the case before.
      - {do: GET /notes, to: Outside, weight: 5, expect: out.status == 401, covers: [AUTH-3]}
  Inside:
    expect: out.status < 300
    arcs:
      - do: POST /notes
        to: Inside
        weight: 25
        when: len(titles) < 3
        input:
          body: {title: {one_of: [Shopping, Ideas, Déjà vu]}}
        set:
          titles: put(titles, out.body.id, input.body.title)
        expect: out.status == 201
        covers: [NOTE-1]
      - do: GET /notes/{id}
        to: Inside
        weight: 25
        input:
          path: {id: {pick: keys(titles)}}
        expect: out.body.title == titles[input.path.id]
        covers: [NOTE-2]
      - do: PUT /notes/{id}
        to: Inside
        weight: 12
        input:
          path: {id: {pick: keys(titles)}}
          body: {title: {one_of: [Done, To do]}}
        set:
          titles: put(titles, input.path.id, input.body.title)
        covers: [NOTE-3]
      - do: DELETE /notes/{id}
        to: Inside
        weight: 8
        input:
          id: {pick: keys(titles)}   # A path's value can be at the top too.
        set:
          titles: remove(titles, input.id)
        covers: [NOTE-4]
      - {do: GET /notes, to: Inside, weight: 18, expect: len(out.body) == len(titles)}
      - {do: POST /logout, to: Left, weight: 4, expect: out.status == 204}
      - {name: close-the-tab, to: Left, weight: 8}
