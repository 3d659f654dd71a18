# Model-written and model-labelled. Each request is in English, Spanish, French and German, in that order.
# `expect` is the whole call: an extra argument is a miss. A list under `each` has one value a language.
# Today is Wednesday 2026-03-11.
functions:
  listBookings:
    description: Lists room bookings.
    properties:
      organizer: {type: string, description: Who made the booking.}
      from: {type: string, format: date}
      to: {type: string, format: date}
      limit: {type: integer, description: The most bookings to return.}
  createBooking:
    description: Books a meeting room.
    required: [room, start]
    properties:
      room: {type: string, description: The name of the room.}
      start: {type: string, description: "The start, as YYYY-MM-DD HH:MM."}
      end: {type: string, description: "The end, as YYYY-MM-DD HH:MM."}
      guests: {type: integer, description: How many people attend.}
      projector: {type: boolean}
  updateTicket:
    description: Changes a support ticket.
    required: [ticketId]
    properties:
      ticketId: {type: integer}
      status: {type: string, enum: [open, pending, resolved, closed]}
      priority: {type: string, enum: [low, medium, high, critical]}
      assignee: {type: string}
  createTask:
    description: Creates a task.
    required: [title]
    properties:
      title: {type: string}
      dueDate: {type: string, format: date}
  searchArticles:
    description: Searches the knowledge base.
    required: [query]
    properties:
      query: {type: string}
      maxResults: {type: integer}
  findProducts:
    description: Finds products in the catalogue.
    properties:
      supplier: {type: string}
      color: {type: string, enum: [black, white, red, blue]}
      minPrice: {type: number}
      maxPrice: {type: number}
  logTime:
    description: Records time spent on a project.
    required: [project, hours]
    properties:
      project: {type: string}
      hours: {type: number}
      date: {type: string, format: date}
  findTrains:
    description: Finds trains between two cities.
    required: [origin, destination]
    properties:
      origin: {type: string}
      destination: {type: string}
      date: {type: string, format: date}
      passengers: {type: integer}
  shareFile:
    description: Shares a file.
    required: [url, recipients]
    properties:
      url: {type: string, format: uri}
      recipients: {type: array, items: {type: string, format: email}}
      message: {type: string}
  getInvoice:
    description: Gets one invoice.
    required: [invoiceNumber]
    properties:
      invoiceNumber: {type: string}
  listHolidays:
    description: Lists public holidays.
    required: [country]
    properties:
      country: {type: string, description: The ISO 3166 code of the country.}
      year: {type: integer}
requests:
  - function: listBookings
    expect: {organizer: Marta Silva}
    prompts: ["what has Marta Silva booked?", "¿qué ha reservado Marta Silva?", "qu'est-ce que Marta Silva a réservé ?", "Was hat Marta Silva gebucht?"]
  - function: listBookings
    expect: {from: "2026-03-16", to: "2026-03-22"}
    prompts: ["bookings for next week", "reservas de la semana que viene", "les réservations de la semaine prochaine", "Buchungen für nächste Woche"]
  - function: listBookings
    expect: {from: "2026-04-02", to: "2026-04-09"}
    prompts: ["show bookings from 2 to 9 April", "muestra las reservas del 2 al 9 de abril", "affiche les réservations du 2 au 9 avril", "Zeig die Buchungen vom 2. bis 9. April"]
  - function: listBookings
    expect: {limit: 5}
    prompts: ["just the last five bookings", "solo las últimas cinco reservas", "seulement les cinq dernières réservations", "Nur die letzten fünf Buchungen"]
  - function: listBookings
    expect: {}
    prompts: ["is anything booked?", "¿hay algo reservado?", "y a-t-il des réservations ?", "Ist irgendetwas gebucht?"]
  - function: createBooking
    expect: {room: Kepler, start: "2026-03-12 15:00"}
    prompts: ["book Kepler tomorrow at 3pm", "reserva la sala Kepler mañana a las 15:00", "réserve la salle Kepler demain à 15h", "Buche den Raum Kepler morgen um 15 Uhr"]
  - function: createBooking
    expect: {room: Atlas, start: "2026-03-13 09:30", end: "2026-03-13 11:00", guests: 8}
    prompts: ["I need Atlas on Friday from 9:30 to 11:00 for eight people", "necesito Atlas el viernes de 9:30 a 11:00 para ocho personas", "il me faut Atlas vendredi de 9h30 à 11h00 pour huit personnes", "Ich brauche Atlas am Freitag von 9:30 bis 11:00 für acht Personen"]
  - function: createBooking
    expect: {room: Vega, start: "2026-05-04 10:00", projector: true}
    prompts: ["room Vega with a projector, 4 May at 10", "sala Vega con proyector, el 4 de mayo a las 10", "salle Vega avec projecteur, le 4 mai à 10 heures", "Raum Vega mit Projektor, am 4. Mai um 10"]
  - function: createBooking
    expect: {}
    prompts: ["I'd like to book a room", "quiero reservar una sala", "je voudrais réserver une salle", "Ich möchte einen Raum buchen"]
  - function: updateTicket
    expect: {ticketId: 412, status: closed}
    prompts: ["close ticket 412", "cierra el ticket 412", "ferme le ticket 412", "Schließe Ticket 412"]
  - function: updateTicket
    expect: {ticketId: 77, priority: high}
    prompts: ["raise the priority of 77 to high", "sube la prioridad del 77 a alta", "passe la priorité du 77 à haute", "Setz die Priorität von 77 auf hoch"]
  - function: updateTicket
    expect: {ticketId: 903, assignee: Noor Haddad}
    prompts: ["give #903 to Noor Haddad", "pásale el #903 a Noor Haddad", "confie le #903 à Noor Haddad", "Gib #903 an Noor Haddad"]
  - function: updateTicket
    expect: {ticketId: 15, status: resolved, priority: low}
    prompts: ["15 is resolved, priority low", "el 15 está resuelto, prioridad baja", "le 15 est résolu, priorité basse", "15 ist gelöst, Priorität niedrig"]
  - function: updateTicket
    expect: {priority: critical}
    prompts: ["a ticket has become critical", "un ticket se ha vuelto crítico", "un ticket est devenu critique", "Ein Ticket ist kritisch geworden"]
  - function: createTask
    expect: {title: Q2 budget, dueDate: "2026-03-16"}
    prompts: ["add \"Q2 budget\" for next Monday", "añade «Q2 budget» para el próximo lunes", "ajoute « Q2 budget » pour lundi prochain", "Füge „Q2 budget“ für nächsten Montag hinzu"]
  - function: createTask
    each: {title: [water the plants, regar las plantas, arroser les plantes, Pflanzen gießen]}
    prompts: ["new task: water the plants", "nueva tarea: regar las plantas", "nouvelle tâche : arroser les plantes", "Neue Aufgabe: Pflanzen gießen"]
  - function: createTask
    expect: {dueDate: "2026-03-14"}
    each: {title: [call the bank, llamar al banco, appeler la banque, die Bank anzurufen]}
    prompts: ["remind me to call the bank in three days", "recuérdame llamar al banco dentro de tres días", "rappelle-moi d'appeler la banque dans trois jours", "Erinnere mich in drei Tagen, die Bank anzurufen"]
  - function: createTask
    expect: {}
    prompts: ["create a task", "crea una tarea", "crée une tâche", "Erstelle eine Aufgabe"]
  - function: searchArticles
    each: {query: [parental leave, permiso parental, congé parental, Elternzeit]}
    prompts: ["do we have anything about parental leave?", "¿tenemos algo sobre el permiso parental?", "a-t-on quelque chose sur le congé parental ?", "Haben wir etwas über Elternzeit?"]
  - function: searchArticles
    expect: {query: VPN, maxResults: 3}
    prompts: ["find three articles on VPN", "busca tres artículos sobre VPN", "trouve trois articles sur le VPN", "Finde drei Artikel zu VPN"]
  - function: searchArticles
    expect: {query: error 0x80070005}
    prompts: ["search for \"error 0x80070005\"", "busca \"error 0x80070005\"", "cherche \"error 0x80070005\"", "Suche nach \"error 0x80070005\""]
  - function: findProducts
    expect: {color: red, maxPrice: 50}
    prompts: ["red products under 50 euros", "productos rojos por menos de 50 euros", "des produits rouges à moins de 50 euros", "Rote Produkte unter 50 Euro"]
  - function: findProducts
    expect: {minPrice: 19.5, maxPrice: 1200}
    prompts: ["anything priced between 19.50 and 1,200", "algo con precio entre 19,50 y 1.200", "un prix entre 19,50 et 1200", "Etwas mit einem Preis zwischen 19,50 und 1.200"]
  - function: findProducts
    expect: {supplier: Litware}
    prompts: ["what do we stock from Litware?", "¿qué tenemos de Litware?", "qu'avons-nous de chez Litware ?", "Was führen wir von Litware?"]
  - function: logTime
    expect: {project: Orion, hours: 2.5, date: "2026-03-10"}
    prompts: ["2.5 hours on Orion yesterday", "2,5 horas en Orion ayer", "2,5 heures sur Orion hier", "Gestern 2,5 Stunden an Orion"]
  - function: logTime
    expect: {project: Fabrikam, hours: 4, date: "2026-03-06"}
    prompts: ["log four hours to the Fabrikam project for last Friday", "apunta cuatro horas al proyecto Fabrikam el viernes pasado", "saisis quatre heures sur le projet Fabrikam pour vendredi dernier", "Trage für letzten Freitag vier Stunden auf das Projekt Fabrikam ein"]
  - function: logTime
    expect: {project: Orion, hours: 1}
    prompts: ["add an hour to Orion", "añade una hora a Orion", "ajoute une heure à Orion", "Füge Orion eine Stunde hinzu"]
  - function: logTime
    expect: {hours: 6, date: "2026-03-09"}
    prompts: ["I worked 6 hours two days ago", "trabajé 6 horas hace dos días", "j'ai travaillé 6 heures il y a deux jours", "Ich habe vor zwei Tagen 6 Stunden gearbeitet"]
  - function: findTrains
    expect: {origin: Madrid, destination: Toulouse, date: "2026-03-13"}
    prompts: ["trains from Madrid to Toulouse the day after tomorrow", "trenes de Madrid a Toulouse pasado mañana", "des trains de Madrid à Toulouse après-demain", "Züge von Madrid nach Toulouse übermorgen"]
  - function: findTrains
    expect: {origin: Bonn, destination: Lille, date: "2026-07-21", passengers: 2}
    prompts: ["get me to Lille from Bonn on 21 July, two passengers", "quiero ir a Lille desde Bonn el 21 de julio, dos pasajeros", "je veux aller à Lille depuis Bonn le 21 juillet, deux passagers", "Ich will am 21. Juli von Bonn nach Lille, zwei Fahrgäste"]
  - function: findTrains
    expect: {destination: Porto}
    prompts: ["when is the next train to Porto?", "¿cuándo sale el próximo tren a Porto?", "quand part le prochain train pour Porto ?", "Wann fährt der nächste Zug nach Porto?"]
  - function: shareFile
    expect: {url: "https://files.example/a.pdf", recipients: [ana@example.com, li@example.org]}
    prompts: ["send https://files.example/a.pdf to ana@example.com and li@example.org", "manda https://files.example/a.pdf a ana@example.com y li@example.org", "envoie https://files.example/a.pdf à ana@example.com et li@example.org", "Schick https://files.example/a.pdf an ana@example.com und li@example.org"]
  - function: shareFile
    expect: {recipients: [bo@example.com], message: FYI}
    prompts: ["share the deck with bo@example.com, message \"FYI\"", "comparte la presentación con bo@example.com, mensaje \"FYI\"", "partage la présentation avec bo@example.com, message \"FYI\"", "Teile die Folien mit bo@example.com, Nachricht \"FYI\""]
  - function: getInvoice
    expect: {invoiceNumber: INV-2026-0042}
    prompts: ["has INV-2026-0042 been paid?", "¿se ha pagado la INV-2026-0042?", "la INV-2026-0042 a-t-elle été payée ?", "Wurde INV-2026-0042 bezahlt?"]
  - function: getInvoice
    expect: {invoiceNumber: "00917"}
    prompts: ["open invoice 00917", "abre la factura 00917", "ouvre la facture 00917", "Öffne Rechnung 00917"]
  - function: getInvoice
    expect: {}
    prompts: ["show me the invoice from two weeks ago", "enséñame la factura de hace dos semanas", "montre-moi la facture d'il y a deux semaines", "Zeig mir die Rechnung von vor zwei Wochen"]
  - function: listHolidays
    expect: {country: DE, year: 2027}
    prompts: ["public holidays in Germany in 2027", "festivos en Alemania en 2027", "jours fériés en Allemagne en 2027", "Feiertage in Deutschland 2027"]
  - function: listHolidays
    expect: {country: JP, year: 2027}
    prompts: ["which days are off in Japan next year?", "¿qué días son fiesta en Japón el año que viene?", "quels jours sont chômés au Japon l'année prochaine ?", "Welche Tage sind nächstes Jahr in Japan frei?"]
  - function: listBookings
    expect: {organizer: Ivo, from: "2026-02-01", to: "2026-02-28"}
    prompts: ["what did Ivo reserve last month?", "¿qué reservó Ivo el mes pasado?", "qu'a réservé Ivo le mois dernier ?", "Was hat Ivo letzten Monat reserviert?"]
  - function: listBookings
    expect: {from: "2026-01-15"}
    prompts: ["everything since 15 January", "todo desde el 15 de enero", "tout depuis le 15 janvier", "Alles seit dem 15. Januar"]
  - function: createBooking
    expect: {room: Hubble, start: "2026-03-11 16:00", end: "2026-03-11 16:45"}
    prompts: ["grab Hubble today at 16:00 for 45 minutes", "coge Hubble hoy a las 16:00 durante 45 minutos", "prends Hubble aujourd'hui à 16h00 pendant 45 minutes", "Blocke Hubble heute um 16:00 für 45 Minuten"]
  - function: createBooking
    expect: {room: Lyra, guests: 12, projector: false}
    prompts: ["Lyra for twelve guests, no projector", "Lyra para doce invitados, sin proyector", "Lyra pour douze invités, sans projecteur", "Lyra für zwölf Gäste, ohne Projektor"]
  - function: updateTicket
    expect: {ticketId: 5120, status: pending}
    prompts: ["we're waiting on the customer, so put 5120 on pending", "esperamos al cliente, así que deja el 5120 pendiente", "on attend le client, donc mets le 5120 en attente", "Wir warten auf den Kunden, also stell 5120 auf ausstehend"]
  - function: updateTicket
    expect: {ticketId: 64, priority: medium, assignee: Kenji}
    prompts: ["Kenji takes ticket 64, medium priority", "Kenji se encarga del ticket 64, prioridad media", "Kenji prend le ticket 64, priorité moyenne", "Kenji übernimmt Ticket 64, mittlere Priorität"]
  - function: createTask
    expect: {title: Renew passport, dueDate: "2026-03-31"}
    prompts: ["task 'Renew passport', due at the end of the month", "tarea 'Renew passport' para fin de mes", "tâche 'Renew passport' pour la fin du mois", "Aufgabe 'Renew passport', fällig Ende des Monats"]
  - function: createTask
    expect: {dueDate: "2026-03-12"}
    each: {title: [order toner, pedir tóner, commander du toner, Toner bestellen]}
    prompts: ["for tomorrow: order toner", "para mañana: pedir tóner", "pour demain : commander du toner", "Für morgen: Toner bestellen"]
  - function: searchArticles
    each: {query: [travel expenses, gastos de viaje, frais de déplacement, Reisekosten]}
    prompts: ["I'm looking for information on travel expenses", "busco información sobre gastos de viaje", "je cherche des informations sur les frais de déplacement", "Ich suche Informationen zu Reisekosten"]
  - function: searchArticles
    expect: {query: Power BI}
    prompts: ["is there an article that mentions Power BI?", "¿hay algún artículo que mencione Power BI?", "existe-t-il un article qui parle de Power BI ?", "Gibt es einen Artikel, der Power BI erwähnt?"]
  - function: findProducts
    expect: {supplier: Tailspin Toys, minPrice: 200}
    prompts: ["items by Tailspin Toys that cost more than 200 euros", "artículos de Tailspin Toys que cuesten más de 200 euros", "les articles de Tailspin Toys qui coûtent plus de 200 euros", "Artikel von Tailspin Toys, die mehr als 200 Euro kosten"]
  - function: findProducts
    expect: {color: white}
    prompts: ["have you got it in white?", "¿lo tenéis en blanco?", "vous l'avez en blanc ?", "Habt ihr das auch in Weiß?"]
  - function: logTime
    expect: {project: Blue Harbour, hours: 1.5, date: "2026-03-02"}
    prompts: ["90 minutes for Blue Harbour on 2 March", "90 minutos para Blue Harbour el 2 de marzo", "90 minutes pour Blue Harbour le 2 mars", "90 Minuten für Blue Harbour am 2. März"]
  - function: logTime
    expect: {}
    prompts: ["I forgot to fill in my hours", "se me olvidó apuntar mis horas", "j'ai oublié de saisir mes heures", "Ich habe vergessen, meine Stunden einzutragen"]
  - function: findTrains
    expect: {origin: Lyon, destination: Basel, date: "2026-03-14", passengers: 3}
    prompts: ["three people travelling from Lyon to Basel on Saturday", "tres personas viajan de Lyon a Basel el sábado", "trois personnes voyagent de Lyon à Basel samedi", "Drei Personen fahren am Samstag von Lyon nach Basel"]
  - function: findTrains
    expect: {origin: Gent, date: "2026-12-24"}
    prompts: ["departures from Gent on 24/12/2026", "salidas desde Gent el 24/12/2026", "les départs de Gent le 24/12/2026", "Abfahrten ab Gent am 24.12.2026"]
  - function: shareFile
    expect: {url: "https://files.example/plan?v=2"}
    prompts: ["can you share https://files.example/plan?v=2?", "¿puedes compartir https://files.example/plan?v=2?", "peux-tu partager https://files.example/plan?v=2 ?", "Kannst du https://files.example/plan?v=2 teilen?"]
  - function: getInvoice
    expect: {invoiceNumber: "7731"}
    prompts: ["how much was number 7731 for?", "¿de cuánto era la número 7731?", "quel était le montant de la numéro 7731 ?", "Wie hoch war Nummer 7731?"]
  - function: listHolidays
    expect: {country: CH}
    prompts: ["when are the offices shut in Switzerland?", "¿cuándo cierran las oficinas en Suiza?", "quand les bureaux ferment-ils en Suisse ?", "Wann sind die Büros in der Schweiz zu?"]
  - function: listHolidays
    expect: {year: 2025}
    prompts: ["the holidays of last year", "los festivos del año pasado", "les jours fériés de l'an dernier", "Die Feiertage vom letzten Jahr"]
  - function: listBookings
    expect: {organizer: Elif Demir, limit: 10}
    prompts: ["the first 10 bookings made by Elif Demir", "las primeras 10 reservas hechas por Elif Demir", "les 10 premières réservations faites par Elif Demir", "Die ersten 10 Buchungen von Elif Demir"]
  - function: listBookings
    expect: {to: "2026-06-30"}
    prompts: ["what's planned until 30 June?", "¿qué hay previsto hasta el 30 de junio?", "qu'est-ce qui est prévu jusqu'au 30 juin ?", "Was ist bis zum 30. Juni geplant?"]
  - function: createBooking
    expect: {room: Sirius, start: "2026-03-17 12:00"}
    prompts: ["could we have Sirius on Tuesday at noon?", "¿podemos tener Sirius el martes a mediodía?", "on peut avoir Sirius mardi à midi ?", "Können wir Sirius am Dienstag um 12 Uhr haben?"]
  - function: createBooking
    expect: {guests: 20}
    prompts: ["somewhere big enough for twenty people", "un sitio donde quepan veinte personas", "un endroit assez grand pour vingt personnes", "Etwas, wo zwanzig Personen reinpassen"]
  - function: updateTicket
    expect: {ticketId: 230, status: open}
    prompts: ["it broke again, set 230 back to open", "ha vuelto a fallar, pon el 230 otra vez como abierto", "c'est retombé en panne, remets le 230 en ouvert", "Es ist wieder kaputt, setz 230 zurück auf offen"]
  - function: updateTicket
    expect: {ticketId: 18, assignee: rui@example.com}
    prompts: ["from now on rui@example.com looks after ticket 18", "a partir de ahora rui@example.com lleva el ticket 18", "désormais rui@example.com s'occupe du ticket 18", "Ab jetzt kümmert sich rui@example.com um Ticket 18"]
  - function: createTask
    expect: {title: Sign lease, dueDate: "2026-03-25"}
    prompts: ["note down \"Sign lease\", to be done in two weeks", "anota \"Sign lease\", para dentro de dos semanas", "note \"Sign lease\", à faire dans deux semaines", "Notiere \"Sign lease\", zu erledigen in zwei Wochen"]
  - function: searchArticles
    each: {query: [remote work, teletrabajo, télétravail, Homeoffice]}
    prompts: ["what does the knowledge base say about remote work?", "¿qué dice la base de conocimiento sobre el teletrabajo?", "que dit la base de connaissances sur le télétravail ?", "Was sagt die Wissensdatenbank über Homeoffice?"]
  - function: searchArticles
    expect: {query: Kubernetes}
    prompts: ["please look up Kubernetes", "busca Kubernetes, por favor", "cherche Kubernetes s'il te plaît", "Such bitte nach Kubernetes"]
  - function: findProducts
    expect: {color: black, maxPrice: 80}
    prompts: ["something black, 80 euros at most", "algo negro, como máximo 80 euros", "quelque chose de noir, 80 euros maximum", "Etwas Schwarzes, höchstens 80 Euro"]
  - function: findProducts
    expect: {}
    prompts: ["let me browse the catalogue", "déjame ojear el catálogo", "laisse-moi parcourir le catalogue", "Lass mich im Katalog stöbern"]
  - function: logTime
    expect: {project: Zephyr, hours: 7, date: "2026-03-11"}
    prompts: ["I spent seven hours on Zephyr today", "hoy he dedicado siete horas a Zephyr", "j'ai passé sept heures sur Zephyr aujourd'hui", "Ich habe heute sieben Stunden mit Zephyr verbracht"]
  - function: logTime
    expect: {project: Nimbus}
    prompts: ["I need to record some time for Nimbus", "tengo que registrar tiempo en Nimbus", "je dois déclarer du temps sur Nimbus", "Ich muss Zeit für Nimbus erfassen"]
  - function: findTrains
    expect: {origin: San Sebastián, destination: Bordeaux, date: "2026-03-12"}
    prompts: ["how do I get from San Sebastián to Bordeaux tomorrow?", "¿cómo llego de San Sebastián a Bordeaux mañana?", "comment aller de San Sebastián à Bordeaux demain ?", "Wie komme ich morgen von San Sebastián nach Bordeaux?"]
  - function: findTrains
    expect: {date: "2026-03-15"}
    prompts: ["are there any connections on Sunday?", "¿hay conexiones el domingo?", "y a-t-il des liaisons dimanche ?", "Gibt es am Sonntag Verbindungen?"]
  - function: shareFile
    expect: {url: "https://files.example/x", recipients: [eve@example.net]}
    each: {message: [see page 2, mira la página 2, voir page 2, siehe Seite 2]}
    prompts: ["pass https://files.example/x on to eve@example.net with the message: see page 2", "reenvía https://files.example/x a eve@example.net con el mensaje: mira la página 2", "transmets https://files.example/x à eve@example.net avec le message : voir page 2", "Leite https://files.example/x an eve@example.net weiter mit der Nachricht: siehe Seite 2"]
  - function: getInvoice
    expect: {invoiceNumber: A-88}
    prompts: ["the customer disputes A-88, bring it up", "el cliente reclama la A-88, sácala", "le client conteste la A-88, affiche-la", "Der Kunde beanstandet A-88, ruf sie auf"]
  - function: listHolidays
    expect: {country: IT, year: 2026}
    prompts: ["what's closed in Italy this year?", "¿qué cierra en Italia este año?", "qu'est-ce qui est fermé en Italie cette année ?", "Was ist dieses Jahr in Italien geschlossen?"]
