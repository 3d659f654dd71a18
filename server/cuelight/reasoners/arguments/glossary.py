"""Spanish, French and German words, glossed in English so that one grammar reads all four languages.

A row is `English | Spanish | French | German`, in lower case and without accents; an indented line continues
it. `_` stands for a word that only carries grammar, `get` for any verb of asking, and `use` for any other
everyday verb. Other forms are found by their stem, and near cognates ("prioridad") by their spelling, so
neither needs a row.
"""

LANGUAGES = ("es", "fr", "de")

GRAMMAR_ROWS = """
the | el la los las lo | le la les l' | der die das den dem des
a | un una unos unas | un une | ein eine einen einem einer eines
my | mi mis nuestro nuestra | mon ma mes notre nos | mein meine meinen meinem meiner unser unsere unseren
this | este esta estos estas ese esa | ce cet cette ces | dieser diese dieses diesen diesem
it | eso esto ello | ca cela ceci | es ihn
me | me yo | moi je j' m' me | ich mir mich
all | todo toda todos todas | tout toute tous toutes | alle alles allen
any | algun alguna algunos algunas | quelques | irgendwelche einige viele
which | cual cuales | quel quelle quels quelles | welche welcher welches welchen
what | | quoi | was
who | quien quienes | qui | wer wem wen
how | cuanto cuanta cuantos cuantas | comment combien | wie wieviel
that | que | que qu' | dass
because | porque | parce car | weil denn
and | y e | et | und
or | o u | ou | oder
then | luego despues | puis ensuite | dann danach
also | tambien ademas | aussi egalement | auch ausserdem
not | no | ne n' pas non | nicht kein keine keinen nein
yes | si | oui | ja
without | sin | sans | ohne
with | con | avec | mit
of | de del | de du des d' | von vom
from | desde | depuis | aus ab seit
to | a al hacia | a au aux vers | zu zum zur nach an
until | hasta | jusqu' | bis
in | en | en dans chez | in im ins
on | | sur | auf am beim
at | | | um bei
for | para | pour | fur fuer
by | por | par | durch
about | sobre acerca | concernant propos | uber ueber bezuglich
as | como | comme tant | als
near | cerca | pres autour | nahe
between | entre | entre | zwischen
before | antes | avant |
after | | apres |
more | mas | plus | mehr
less | menos | moins | weniger
under | bajo debajo | sous | unter hochstens
least | minimo | minimum | mindestens
most | maximo | maximum | maximal
is | es son estan sea ser | est sont soit etre | ist sind sein lautet war
please | favor porfa | plait stp svp | bitte
thanks | gracias | merci | danke
called | llamado llamada titulado titulada | appele appelee nomme nommee intitule intitulee | namens genannt
saying | diciendo diga | disant |
_ | hay tiene tienen teneis tengo tenemos tienes se le les nos te su sus tu puedes puede podrias ha han he
    donde cuando ya ahora algo alguien nada solo hola pero muy aun todavia estoy fue era eran sido muchos
    poco cada otro otra mismo aqui asi | il ils elle elles on nous vous tu te t' se s' c' t y ai as ont
    avons avez suis son sa ses leur leurs lui peux peut pouvez pourrais quand encore deja maintenant bonjour
    mais tres quelqu' quelque chose rien seulement assez etait ete etes sommes avait donc alors chaque autre
    meme ici bien | gibt hat haben habe hast habt du sie er wir uns ihr ihre man sich kannst kann konnte
    darf mussen sollen konnen konntest soll sollte muss wird werden wurde wo wann noch schon gerade jetzt
    mal etwas jemand irgendetwas irgendwas nichts hallo aber sehr nur bin da doch
"""

REQUEST_ROWS = """
get | muestra muestrame mostrar ensename dame dime ver lista listar quiero quisiera necesito obten trae
    consulta pon poner haz hacer pasa saber gustaria | montre montrez affiche afficher donne donnez dis voir
    liste lister veux voudrais aimerais besoin faut mets mettre mettez fais faire passe savoir | zeig zeige
    zeigen gib sag sehen liste will mochte brauche hol hole setz setze setzen stell stelle mach mache wissen
    lass
find | busca buscar buscame busco encuentra encontrar | cherche chercher cherchez trouve trouver recherche |
    such suche suchen finde finden
create | crea crear | cree creer creez | erstelle erstell erstellen leg lege anlegen
add | anade anadir agrega agregar | ajoute ajouter ajoutez | fug fuge hinzu hinzufugen
log | apunta anota registra registrar carga imputa | note enregistre saisis impute | trag trage eintragen
    erfasse notiere
change | cambia cambiar actualiza modifica | change changer modifie modifier | andere andern aktualisiere
rename | renombra | renomme | benenne umbenennen
mark | marca marcar | marque marquer | markiere markieren
delete | borra borrar elimina eliminar quita | supprime supprimer efface retire | losche losch loschen
    entferne
assign | asigna asignar asignado asignada | assigne attribue affecte confie attribuee assignee | weise
    zuweisen zugewiesen
send | envia enviar manda | envoie envoyer | sende schick schicke senden
reserve | reserva reservar | reserve reserver | reserviere reservieren buche buchen
remind | recuerdame | rappelle | erinnere
know | sabe saben conoce | connait sait maitrise | kennt beherrscht
work | trabaja trabajan | travaille travaillent | arbeitet arbeiten
written | escrito escrita publicado | ecrit ecrite publie | geschrieben veroffentlicht
mention | menciona mencionan mencionen | mentionne mentionnent mentionnant parle parlent | erwahnen erwahnt
include | incluye incluir incluyendo incluido | inclure inclus incluant compris | inklusive einschliesslich
use | usar utilizar ayudar avisar comprobar revisar verificar compartir guardar subir bajar mover dejar
    llevar traer tomar coger pedir pagar comprar vender llamar hablar decir contar explicar mirar leer
    escribir empezar seguir volver ir venir salir llegar quedar encargar olvidar recordar esperar intentar
    probar poder deber preferir existir funcionar costar viajar resumir calcular descargar imprimir
    programar organizar aprobar rechazar confirmar arreglar reportar informar responder | utiliser aider
    prevenir verifier partager sauvegarder deplacer laisser prendre prends prend demander payer acheter
    vendre appeler parler dire expliquer regarder lire ecrire commencer continuer aller va venir partir
    arriver rester oublier attendre essayer pouvoir devoir dois doit preferer exister fonctionner couter
    voyager resumer calculer telecharger imprimer planifier organiser valider confirmer reparer signaler
    informer repondre saisir souhaiter obtenir | nutzen verwenden helfen hilf prufen teilen speichern
    verschieben nehmen nimm fragen bezahlen kaufen verkaufen rufen sprechen erklaren schauen lesen lies
    schreiben starten gehen kommen fahren bleiben vergessen warten versuchen planen blocken ubernehmen
    ubernimmt bestatigen melden antworten drucken laden bestellen
information | informacion dato cosa sitio | information renseignement donnee endroit | information info
    daten sache
new | nuevo nueva | nouveau nouvel nouvelle | neu
available | disponible libre | disponible libre | verfugbar frei
detail | detalle | detail | einzelheit
example | ejemplo | exemple | beispiel
"""

VALUE_ROWS = """
open | abierto abierta abre abrir | ouvert ouverte ouvre ouvrir | offen offne geoffnet
closed | cerrado cerrada cierra cerrar | ferme fermee fermer clos cloture | geschlossen schliesse schliessen
pending | pendiente | attente | ausstehend
resolved | resuelto resuelta | resolu resolue | gelost
completed | completado completada terminado terminada | termine terminee | erledigt abgeschlossen
approved | aprobado aprobada | approuve approuvee | genehmigt
rejected | rechazado rechazada | rejete rejetee refuse | abgelehnt
cancelled | cancelado cancelada cancela | annule annulee | storniert storniere
draft | borrador | brouillon | entwurf
active | activo activa | actif | aktiv
high | alto alta | haut haute eleve elevee | hoch hohe
medium | medio media mediano | moyen moyenne | mittel mittlere
low | baja | bas basse faible | niedrig
critical | critico critica | critique | kritisch
urgent | urgente | urgente | dringend
small | pequeno pequena | petit petite | klein
large | grande | grand grande | gross
north | norte | nord | nord
south | sur | sud | sud
east | | | ost
west | oeste | ouest |
black | negro negra | noir noire | schwarz
white | blanco blanca | blanc blanche | weiss
red | rojo roja | rouge | rot
green | verde | vert verte | grun
blue | azul | bleu bleue | blau
breakfast | desayuno desayunar | | fruhstuck
lunch | almuerzo almorzar | dejeuner | mittagessen
dinner | cena cenar | diner | abendessen
drink | bebida beber | boisson boire | getrank trinken
"""

PARAMETER_ROWS = """
name | nombre | nom |
title | titulo | titre | titel
subject | asunto tema | objet sujet | betreff thema
description | | | beschreibung
text | texto contenido | texte contenu | inhalt
message | mensaje | | nachricht meldung mitteilung
comment | comentario | commentaire | kommentar
note | nota | remarque | notiz
number | numero | numero | nummer
status | estado | statut etat | zustand
type | tipo | | typ art
tag | etiqueta | etiquette | schlagwort
project | proyecto | projet | projekt
task | tarea | tache | aufgabe
ticket | incidencia billete | billet | vorgang
order | pedido | commande | bestellung auftrag
course | curso | cours | kurs
repair | reparacion | reparation | reparatur
tool | herramienta | outil | werkzeug
product | producto | produit | produkt
customer | cliente | client | kunde
supplier | proveedor | fournisseur | lieferant
company | empresa | entreprise societe | firma unternehmen
user | usuario | utilisateur | benutzer nutzer
employee | empleado | employe salarie | mitarbeiter
consultant | consultor | | berater
team | equipo | equipe |
role | rol puesto | poste | rolle
skill | habilidad conocimiento | competence | kenntnis fahigkeit
people | persona | personne | person leute
file | archivo fichero | fichier | datei
folder | carpeta | dossier | ordner
page | pagina | | seite
report | informe | rapport | bericht
invoice | factura | facture | rechnung
expense | gasto | depense frais | ausgabe spesen
meeting | reunion cita | reunion | besprechung termin
room | sala habitacion | salle chambre | raum zimmer
city | ciudad | ville | stadt
country | pais | pays | land
location | lugar ubicacion | lieu | ort standort
address | direccion | adresse | adresse
email | correo | courriel |
language | idioma | langue | sprache
price | precio | prix | preis
amount | importe | montant | betrag
quantity | cantidad | quantite | menge anzahl
unit | unidad | unite | stuck einheit
stock | existencia | | bestand lager
rating | valoracion puntuacion | evaluation | bewertung
star | estrella | etoile | stern
size | tamano talla | taille | grosse
color | | couleur | farbe
date | fecha | | datum
booking | reservacion | reservation | buchung reservierung
article | articulo | | artikel beitrag
passenger | pasajero viajero | passager voyageur | fahrgast fahrgaste passagier reisende
guest | invitado huesped | invite | gast gaste
seat | plaza asiento | place siege | platz platze sitz
flight | vuelo | vol | flug fluge
train | tren | | zug zuge
event | evento | evenement | veranstaltung
incident | incidente averia | panne | storung vorfall
case | caso | cas | fall
request | solicitud peticion | demande | antrag anfrage
account | cuenta | compte | konto
contact | contacto | | kontakt
department | departamento | service | abteilung
category | categoria | categorie | kategorie
author | autor | auteur | autor verfasser
owner | responsable propietario | responsable proprietaire | besitzer verantwortliche
reason | motivo razon | motif raison | grund
version | | | fassung
device | dispositivo | appareil | gerat
result | resultado | resultat | ergebnis treffer
level | nivel | niveau | stufe
region | zona | zone | gebiet
weight | peso | poids | gewicht
age | edad | | alter
due | vence vencimiento | echeance | fallig
"""

TIME_ROWS = """
today | hoy | aujourd'hui | heute
tomorrow | manana | demain | morgen
yesterday | ayer | hier | gestern
overmorrow | | | ubermorgen
ereyesterday | anteayer | | vorgestern
next | proximo proxima siguiente viene | prochain prochaine | nachste kommende
first | primero primera primer | premier premiere | erste
last | pasado pasada ultimo ultima | dernier derniere | letzte vergangene
ago | hace | | vor
within | dentro | | innerhalb
end | fin final | fin | ende
second | segundo | seconde | sekunde
minute | minuto | minute | minute
hour | hora | heure | stunde std
oclock | | | uhr
day | dia | jour | tag
night | noche | nuit soir | nacht nachte abend abends
morning | | matin | morgens vormittag
afternoon | tarde | | nachmittag nachmittags
noon | mediodia | midi | mittag
week | semana | semaine | woche
weekend | finde | | wochenende
month | mes | mois | monat
quarter | trimestre | trimestre | quartal
year | ano | an annee | jahr
"""


def read_rows(rows: str, language: str) -> dict[str, str]:
    """Map each word of one language to its English gloss."""
    column = LANGUAGES.index(language) + 1
    table = [row.split("|") for row in rows.strip().replace("\n ", " ").splitlines()]
    return {word: cells[0].strip() for cells in table for word in cells[column].split()}
