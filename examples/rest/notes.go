package main

import (
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"sync"
)

type note struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	edits int
}

// notebook is the notes of one session, by id.
type notebook map[string]*note

type service struct {
	fault    bool
	mutex    sync.Mutex
	sessions map[string]notebook
}

// handler answers a request of a user who is logged in, with a status and a body.
type handler func(notes notebook, r *http.Request) (int, any)

func newService(fault bool) http.Handler {
	s := &service{fault: fault, sessions: map[string]notebook{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/login", s.login)
	mux.Handle("POST /api/logout", s.private(s.logout))
	mux.Handle("GET /api/notes", s.private(list))
	mux.Handle("POST /api/notes", s.private(create))
	mux.Handle("GET /api/notes/{id}", s.private(s.read))
	mux.Handle("PUT /api/notes/{id}", s.private(edit))
	mux.Handle("DELETE /api/notes/{id}", s.private(remove))
	return mux
}

func (s *service) login(w http.ResponseWriter, r *http.Request) {
	var form struct{ User, Password string }
	if json.NewDecoder(r.Body).Decode(&form) != nil || form.Password != "correct horse" {
		reply(w, http.StatusUnauthorized, "wrong password")
		return
	}
	session := rand.Text()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.sessions[session] = notebook{}
	http.SetCookie(w, &http.Cookie{Name: "session", Value: session, Path: "/", HttpOnly: true})
	reply(w, http.StatusOK, map[string]string{"user": form.User})
}

func sessionOf(r *http.Request) string {
	if cookie, err := r.Cookie("session"); err == nil {
		return cookie.Value
	}
	return ""
}

// private lets only those who are logged in through, and to their own notes alone.
func (s *service) private(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		switch notes, id := s.sessions[sessionOf(r)], r.PathValue("id"); {
		case notes == nil:
			reply(w, http.StatusUnauthorized, "log in first")
		case id != "" && notes[id] == nil:
			reply(w, http.StatusNotFound, "no such note")
		default:
			status, body := handle(notes, r)
			reply(w, status, body)
		}
	}
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	if w.WriteHeader(status); body != nil {
		_ = json.NewEncoder(w).Encode(body) // If the client has gone, there is nobody to tell.
	}
}

func (s *service) logout(_ notebook, r *http.Request) (int, any) {
	delete(s.sessions, sessionOf(r))
	return http.StatusNoContent, nil
}

func list(notes notebook, _ *http.Request) (int, any) {
	return http.StatusOK, slices.AppendSeq([]*note{}, maps.Values(notes))
}

func create(notes notebook, r *http.Request) (int, any) {
	var n note
	if json.NewDecoder(r.Body).Decode(&n) != nil {
		return http.StatusBadRequest, "send a title"
	}
	n.ID = rand.Text()[:8]
	notes[n.ID] = &n
	return http.StatusCreated, n
}

func (s *service) read(notes notebook, r *http.Request) (int, any) {
	n := notes[r.PathValue("id")]
	if s.fault && n.edits >= 2 {
		return http.StatusInternalServerError, "revision not found"
	}
	return http.StatusOK, n
}

func edit(notes notebook, r *http.Request) (int, any) {
	var change note
	if json.NewDecoder(r.Body).Decode(&change) != nil {
		return http.StatusBadRequest, "send a title"
	}
	n := notes[r.PathValue("id")]
	n.Title, n.edits = change.Title, n.edits+1
	return http.StatusOK, n
}

func remove(notes notebook, r *http.Request) (int, any) {
	delete(notes, r.PathValue("id"))
	return http.StatusNoContent, nil
}
